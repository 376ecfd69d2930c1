package session

import (
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/fixtures"
)

// withName returns a program, and a profile that names its one address "hot" and does not say where the program is.
func withName(r *rig, buildID string) (binary, recording string) {
	if runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		r.t.Skip("this needs x86-64 or arm64")
	}
	binary, recording = addressesOnly(r)
	data, err := os.ReadFile(recording)
	if err != nil {
		r.t.Fatal(err)
	}
	p, err := profile.ParseData(data)
	if err != nil {
		r.t.Fatal(err)
	}
	p.Mapping[0].BuildID = buildID
	p.Location[0].Address -= 2 // to the first instruction
	p.Function = []*profile.Function{{ID: 1, Name: "hot"}}
	p.Location[0].Line = []profile.Line{{Function: p.Function[0]}}
	return binary, r.file("named.pb", string(fixtures.Bytes(p)))
}

func (r *rig) disassemble(function string) (instructions int) {
	r.selectFunction(function)
	r.window.TurnTo("disassembly")
	r.settle()
	return len(r.window.Table()().Rows)
}

func TestADroppedBinaryIsDisassembledAndTheCommandPrintsTheSame(t *testing.T) {
	r := newRig(t)
	binary, recording := withName(r, "")
	r.dropFiles(recording)
	if n := r.disassemble("hot"); n != 0 {
		t.Fatalf("%d instructions without a binary", n)
	}
	r.dropFiles(binary)
	var shown strings.Builder
	if err := r.window.Table()().WriteCSV(&shown); err != nil || !strings.Contains(shown.String(), ",7,7,") {
		t.Fatalf("the panel has\n%s", &shown)
	}
	r.pick("Copy as command")
	clipboard := r.program.app.Clipboard()
	clipboard.SetContent(clipboard.Content() + " --format=csv 2>/dev/null")
	if printed := r.runCopied(""); !strings.HasSuffix(printed, shown.String()) {
		t.Errorf("%s prints\n%s\nand the panel has\n%s", clipboard.Content(), printed, &shown)
	}
}

func TestTheSettingNamesAServerWhoseDownloadCanBeCancelled(t *testing.T) {
	t.Setenv("DEBUGINFOD_URLS", "")
	t.Setenv("DEBUGINFOD_CACHE_PATH", t.TempDir())
	r := newRig(t)
	_, recording := withName(r, "0123456789abcdef")
	r.dropFiles(recording)
	r.disassemble("hot")

	asked := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		d := r.loads.downloads
		activity, _ := d.Progress()
		asked <- request.URL.Path + " " + activity
		d.Stop()
		<-request.Context().Done()
	}))
	defer server.Close()
	r.pick("Symbol servers…")
	r.answer(server.URL)
	select {
	case got := <-asked:
		if !strings.HasPrefix(got, "/buildid/0123456789abcdef/executable Asking 127.0.0.1") {
			t.Errorf("got %q", got)
		}
	default:
		t.Fatal("the server was not asked")
	}
	if got := r.program.Prefs.Get().Debuginfod; got != server.URL || r.fault() != "" {
		t.Errorf("the setting is %q", got)
	}
}
