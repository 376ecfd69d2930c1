package cli

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"runtime"
	"runtime/pprof"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/fixtures"
)

func TestDisasm(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the instructions are those of x86-64 Linux")
	}
	inFolder(t, nil)
	var own bytes.Buffer
	if err := pprof.Lookup("goroutine").WriteTo(&own, 0); err != nil {
		t.Fatal(err)
	}
	write(t, "own.pb.gz", own.Bytes())
	write(t, "a.folded", []byte("main;work 3\n"))
	const function = "proflens/app/cli.TestDisasm"

	var document disasmJSON
	if err := json.Unmarshal([]byte(cli(t, "disasm", "--format=json", function, "own.pb.gz").out), &document); err != nil {
		t.Fatal(err)
	}
	var costly []instructionJSON
	for _, in := range document.Instructions {
		if in.Cum != 0 {
			costly = append(costly, in)
		}
	}
	if document.Name != function || len(document.Instructions) < 100 || len(costly) != 1 || !strings.HasSuffix(costly[0].File, "disasm_test.go") || costly[0].Cum != 1 {
		t.Fatalf("of %d instructions of %q, these have a cost: %+v", len(document.Instructions), document.Name, costly)
	}

	lines := func(args ...string) int {
		return strings.Count(cli(t, append(append([]string{"disasm"}, args...), function, "own.pb.gz")...).out, "\n")
	}
	if hot, all := lines(), lines("--nodecount=0"); hot > 80 || all < len(document.Instructions) {
		t.Errorf("%d instructions take %d lines, and %d with --nodecount=0", len(document.Instructions), hot, all)
	}

	const call = "<runtime/pprof.(*Profile).WriteTo>"
	for _, c := range []struct {
		args   string
		status int
		want   string
	}{
		{function + " own.pb.gz", exitDone, call},
		{function + " own.pb.gz", exitDone, " instructions, with no cost; --nodecount 0 shows all."},
		{"--format=markdown --nodecount=1 " + function + " own.pb.gz", exitDone, call},
		{"--format=csv --nodecount=1 " + function + " own.pb.gz", exitDone, call + ",0,1,"},
		{"--base=own.pb.gz --side=base " + function + " own.pb.gz", exitDone, "on the base side"},
		{"--side=base " + function + " own.pb.gz", exitBadUsage, "only a comparison"},
		{"work a.folded", exitBadInput, "a.folded: No instructions: the profile has no addresses"},
		{"wor a.folded", exitBadInput, `did you mean "work"`},
	} {
		got := cli(t, append([]string{"disasm"}, strings.Fields(c.args)...)...)
		if got.status != c.status || !strings.Contains(got.out+got.err, c.want) {
			t.Errorf("disasm %s gives %+v, want %q", c.args, got, c.want)
		}
	}
}

func TestDebuginfodIsAskedOnlyWhenNamed(t *testing.T) {
	p := fixtures.Stacks("work 7")
	p.Mapping = []*profile.Mapping{{ID: 1, File: "/elsewhere/server", Limit: 1 << 40, BuildID: "0123456789abcdef"}}
	p.Location[0].Line, p.Location[0].Mapping, p.Location[0].Address = nil, p.Mapping[0], 0x1000
	inFolder(t, map[string]*profile.Profile{"raw.pb": p})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "busy", http.StatusServiceUnavailable) }))
	defer server.Close()
	t.Setenv("DEBUGINFOD_CACHE_PATH", t.TempDir())
	for _, c := range []struct {
		variable, flag string
		asks           bool
	}{{"", "--cum", false}, {server.URL, "--cum", true}, {server.URL, "--debuginfod=", false}, {"", "--debuginfod=" + server.URL, true}} {
		t.Setenv("DEBUGINFOD_URLS", c.variable)
		if got := cli(t, "top", c.flag, "raw.pb"); got.status != exitDone || strings.Contains(got.err, `503 Service Unavailable: "busy"`) != c.asks {
			t.Errorf("%+v gives %+v", c, got)
		}
	}
}
