package cli

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/pprof"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"proflens/fixtures"
)

func wantResult(t *testing.T, got result, status int, out string, messages ...string) {
	t.Helper()
	if got.status != status || !strings.Contains(got.out, out) {
		t.Errorf("got %+v, want status %d and %q", got, status, out)
	}
	for _, message := range messages {
		if !strings.Contains(got.err, message) {
			t.Errorf("the messages lack %q:\n%s", message, got.err)
		}
	}
}

func makeFolder(t *testing.T, name string, files map[string][]byte) {
	t.Helper()
	if err := os.Mkdir(name, 0o700); err != nil {
		t.Fatal(err)
	}
	for file, data := range files {
		write(t, filepath.Join(name, file), data)
	}
}

func ofType(sampleType, stacks string) []byte {
	p := fixtures.Stacks(stacks)
	p.SampleType[0].Type = sampleType
	return fixtures.Bytes(p)
}

func TestABadFileInAFolderIsSkippedAndNamed(t *testing.T) {
	inFolder(t, nil)
	good := fixtures.Bytes(fixtures.Stacks("main 5"))
	bad := map[string][]byte{"empty.pb": nil, "half.pb": good[:len(good)-3], "page.html": []byte("<html>502</html>"), "unnamed": nil}
	makeFolder(t, "bad", bad)
	makeFolder(t, "mixed", bad)
	write(t, "mixed/a.pb", good)
	write(t, "mixed/b.pb", good)
	write(t, "mixed/heap.pb", ofType("inuse_space", "main 7"))
	names := []string{"empty.pb", "half.pb", "page.html", "unnamed", "heap.pb"}
	wantResult(t, cli(t, "top", "--format=csv", "mixed"), exitDone, "main,10,10", names...)
	wantResult(t, cli(t, "diff", "--format=csv", "mixed", "mixed/a.pb"), exitDone, "main,10,5,", names...)
	wantResult(t, cli(t, "top", "mixed/a.pb", "mixed/half.pb"), exitBadInput, "", "half.pb")
	wantResult(t, cli(t, "top", "bad"), exitBadInput, "", "bad: none of its", "empty.pb")
	wantResult(t, cli(t, "export", "--to=pprof", "-o", "mixed/half.pb", "mixed"), exitBadInput, "", "it is an input")
}

func TestAMergeNamesTheSampleTypesThatItDrops(t *testing.T) {
	both := fixtures.Stacks("main 1")
	both.SampleType = append(both.SampleType, &profile.ValueType{Type: "stalls", Unit: "count"})
	both.Sample[0].Value = append(both.Sample[0].Value, 9)
	inFolder(t, map[string]*profile.Profile{"a": both, "b": fixtures.Stacks("main 2")})
	wantResult(t, cli(t, "top", "--format=csv", "a", "b"), exitDone, "main,3,3", "stalls")
}

func TestTwoColumns(t *testing.T) {
	inFolder(t, nil)
	write(t, "two", []byte("main;a 1 5\n"))
	write(t, "one", []byte("main;a 8\n"))
	for line, want := range map[string]string{
		"export --to folded -o - two":                  "main;a 1 5\n",
		"export --to folded -o - --sample_index 0 two": "main;a 1\n",
		"top --format csv two":                         "a,5,5\n",
		"top --format csv two#base":                    "a,1,1\n",
		"diff --format csv two#new two#base":           "a,5,1,",
		"diff --format csv two#base one":               "a,1,8,",
	} {
		wantResult(t, cli(t, strings.Fields(line)...), exitDone, want)
	}
	wantResult(t, cli(t, "top", "one#base"), exitBadInput, "", "one does not have two columns")
}

func TestNoOutputChangesAnInput(t *testing.T) {
	inFolder(t, map[string]*profile.Profile{"a": fixtures.Stacks(work), "b": fixtures.Stacks(work)})
	before, _ := os.ReadFile("a")
	for _, line := range []string{"export --to folded -o a -", "export --to folded -o a --base - b", "export --to folded -o a --base a b", "export --to svg -o a ."} {
		stdin, err := os.Open("a")
		if err != nil {
			t.Fatal(err)
		}
		var messages bytes.Buffer
		status := run(t.Context(), strings.Fields(line), stdin, &bytes.Buffer{}, &messages)
		_ = stdin.Close()
		wantResult(t, result{status: status, err: messages.String()}, exitBadInput, "", "it is an input")
	}
	for _, line := range []string{"export --to folded -o - a", "top b a", "info a"} {
		stdout, err := os.OpenFile("a", os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			t.Fatal(err)
		}
		var messages bytes.Buffer
		status := run(t.Context(), strings.Fields(line), nil, stdout, &messages)
		_ = stdout.Close()
		wantResult(t, result{status: status, err: messages.String()}, exitBadInput, "", "it is an input")
	}
	if after, _ := os.ReadFile("a"); !bytes.Equal(before, after) {
		t.Error("the input has changed")
	}
}

func TestSymbolsAreMissedOnlyWhereTheyChangeTheAnswer(t *testing.T) {
	for _, c := range []struct{ stacks, binary, want string }{
		{"bare;work 1000", "/lib/absent.so.6", ""},
		{"bare;work 1000\nwork;bare 1", "/lib/absent.so.6", ""},
		{"bare;work 90\nwork;bare 10", "/lib/absent.so.6", "10.0% of the total is in code without symbols, and 100% passes through it: absent.so.6"},
		{"bare;malloc 1000", "/absent/server", "warning: 100% of the total passes through code without symbols: server"},
	} {
		p := fixtures.Stacks(c.stacks)
		mapping := &profile.Mapping{ID: 99, File: c.binary, Start: 1, Limit: 1 << 40}
		p.Mapping = append([]*profile.Mapping{mapping}, p.Mapping...)
		for _, l := range p.Location {
			if l.Line[0].Function.Name == "bare" {
				l.Line, l.Mapping = nil, mapping
			}
		}
		inFolder(t, map[string]*profile.Profile{"a": p})
		if got := cli(t, "top", "a").err; !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%q in %s warns %q, want %q", c.stacks, c.binary, got, c.want)
		}
	}
}

func TestEveryHeaderTakesEffect(t *testing.T) {
	inFolder(t, nil)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/moved" {
			http.Redirect(w, r, "/here", http.StatusFound)
			return
		}
		fmt.Fprintf(w, "%s;%s;%s 1\n", r.Host, r.Header.Get("A"), r.Header.Get("B"))
	}))
	defer server.Close()
	export := []string{"export", "--to=folded", "-o", "-", strings.ToUpper(server.URL) + "/moved"}
	t.Setenv("PROFLENS_HEADER", "Host: other.test\nA: x\nB: y")
	wantResult(t, cli(t, export...), exitDone, "other.test;x;y 1")
	wantResult(t, cli(t, append(export, "--header", "host: shop.test", "--header", "A: old", "--header", "A: a", "--header", "B: b")...), exitDone, "shop.test;a;b 1")
}

func TestAHostAndPortAreEnough(t *testing.T) {
	inFolder(t, nil)
	mux := http.NewServeMux()
	mux.HandleFunc("/debug/pprof/", pprof.Index)
	mux.HandleFunc("/debug/pprof/profile", pprof.Profile)
	server := httptest.NewServer(mux)
	defer server.Close()
	host := strings.TrimPrefix(server.URL, "http://")
	wantResult(t, cli(t, "top", "--format=json", "--seconds=1", host), exitDone, `"sample_type":"cpu"`, "Capturing 1s from "+host)
	wantResult(t, cli(t, "top", "--format=json", "--seconds=1", server.URL), exitDone, `"sample_type":"cpu"`)
	wantResult(t, cli(t, "top", host+"/debug/pprof/goroutine"), exitDone, "runtime.gopark")
	if os.PathSeparator == '/' {
		write(t, host, []byte("from;the;file 1\n"))
		wantResult(t, cli(t, "top", "--format=csv", host), exitDone, "file,1,1")
	}
}

func TestSnapshotsAreAddedUpOnlyOnRequest(t *testing.T) {
	heap := func(inUse int64) *profile.Profile {
		p := fixtures.Stacks("main 7")
		p.SampleType = []*profile.ValueType{{Type: "alloc_space", Unit: "bytes"}, {Type: "inuse_space", Unit: "bytes"}}
		p.Sample[0].Value, p.TimeNanos = []int64{10 * inUse, inUse}, inUse*1e9
		return p
	}
	lock := func(delay int64, process uint64, duration time.Duration) *profile.Profile {
		p := fixtures.Stacks(fmt.Sprint("main ", delay))
		p.SampleType[0], p.DurationNanos = &profile.ValueType{Type: "delay", Unit: "nanoseconds"}, int64(duration)
		p.Mapping = append(p.Mapping, &profile.Mapping{ID: uint64(len(p.Mapping) + 1), File: "[vdso]", Start: process << 40, Limit: process<<40 + 1})
		return p
	}
	restarted := heap(2)
	restarted.TimeNanos = 8e9
	inFolder(t, map[string]*profile.Profile{
		"a": heap(5), "b": heap(7), "c": heap(6), "restarted": restarted, "cpu": fixtures.Stacks("main 1"),
		"lock1": lock(3, 1, 0), "lock2": lock(4, 1, 0), "other": lock(5, 2, 0), "delta": lock(6, 1, time.Second),
	})
	for line, want := range map[string][2]string{
		"top --format=csv a b c":                                  {"main,7,7", "This is b, the latest of 3 snapshots"},
		"top --format=csv --sample_index=0 b a":                   {"main,70,70", "the latest of 2 snapshots"},
		"top a b c":                                               {"This is b, the latest of 3 snapshots", ""},
		"peek --format=json main a b c":                           {`"flat":7,`, "the latest of 3"},
		"export --to folded -o - a b c":                           {"main 7\n", "the latest of 3"},
		"top --format=csv --merge a b c":                          {"main,18,18", "inuse_space adds up 3 snapshots"},
		"top --format=csv --merge --sample_index=0 a b":           {"main,120,120", "alloc_space counts from the start"},
		"export --to folded -o - --merge a b c":                   {"main 18\n", "adds up 3"},
		"export --to svg -o - a b c":                              {"Warning: This is b, the latest of 3", "the latest of 3"},
		"export --to html -o - --merge a b c":                     {"Warning:</b> inuse_space adds up 3", "adds up 3"},
		"top --format=markdown --merge a b c":                     {"Warning: `inuse_space` adds up 3", "adds up 3"},
		"tags --format=csv --source_tag a b":                      {"source,a,5", "adds up 2"},
		"top --format=csv lock2 lock1":                            {"main,4,4", "This is lock2, the last by name of 2"},
		"top --format=csv lock1 other":                            {"main,8,8", ""},
		"top --format=csv delta delta":                            {"main,12,12", ""},
		"diff --format=json --base=b --base=a c":                  {`"base_total":7,`, "not added up: b is the latest of 2"},
		"diff --format=json --merge --base=b --base=a c":          {`"base_total":12,`, "adds up the runs of a side"},
		"diff --format=json --base=a --base=b --base=restarted c": {`"base_total":9,`, "the latest of each of its 2 processes"},
		"diff --format=json --base=lock1 --base=lock2 other":      {`"base_total":4,`, "lock2 is the last by name of 2"},
		"diff --format=json --base=lock1 --base=other lock2":      {`"base_total":8,`, ""},
	} {
		got := cli(t, strings.Fields(line)...)
		if got.status != exitDone || !strings.Contains(got.out, want[0]) || !strings.Contains(got.err, want[1]) || want[1] == "" && got.err != "" {
			t.Errorf("%s gives %+v", line, got)
		}
	}
	wantResult(t, cli(t, "export", "--to", "folded", "-o", "a", "a", "b", "c"), exitBadInput, "", "a")
	for _, line := range []string{"top a", "diff a b", "info a b c", "top cpu cpu cpu"} {
		if got := cli(t, strings.Fields(line)...); got.status != exitDone || got.err != "" {
			t.Errorf("%s gives %+v", line, got)
		}
	}
}

func TestACorrectionThatCoversNoCodeIsNamed(t *testing.T) {
	inFolder(t, map[string]*profile.Profile{
		"a": fixtures.Stacks("main.main;example.com/lib/codec.Read 5"), "b": fixtures.Stacks("main.main;example.com/other.Read 5"),
	})
	wantResult(t, cli(t, "summary", "--mine", "example.com/lob", "a"), exitDone, "", `no package or module is called "example.com/lob"`)
	wantResult(t, cli(t, "top", "--not_mine", "example.com/other", "a"), exitDone, "", `"example.com/other"`)
	for _, line := range []string{"summary --mine example.com/lib a", "diff --mine example.com/lib --not_mine example.com/other a b"} {
		if got := cli(t, strings.Fields(line)...); got.status != exitDone || strings.Contains(got.err, "no package") {
			t.Errorf("%s gives %+v", line, got)
		}
	}
}

func TestAnExportOfAnEmptyDefaultTypeSaysWhereTheValuesAre(t *testing.T) {
	p := fixtures.Stacks("main;work 5")
	p.SampleType = append(p.SampleType, &profile.ValueType{Type: "errors", Unit: "count"})
	p.Sample[0].Value = append(p.Sample[0].Value, 0)
	inFolder(t, map[string]*profile.Profile{"a": p})
	wantResult(t, cli(t, "export", "--to", "svg", "-o", "a.svg", "a"), exitDone, "", "errors, has no values; try --sample_index samples")
	if got := cli(t, "export", "--to", "pprof", "-o", "a.pb.gz", "a"); got.status != exitDone || got.err != "" {
		t.Errorf("an export of every sample type gives %+v", got)
	}
}
