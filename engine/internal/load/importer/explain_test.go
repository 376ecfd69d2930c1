package importer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOtherProfilersAreNamedWithAWayOut(t *testing.T) {
	for input, want := range map[string]string{
		"HCAT\x01\x00\x00\x00\x03\x0f\x01\x00": "profiling.sampling replay --gecko",
		"memray\x00\x0c\x00\x00\x00":           "Memray",
		"MOJ\x03\x01austin\x003.7.0\x00":       "mojo2austin",
		"MMPD\x09\x00\x00\x00":                 "self-profile",
		"\x17\x08\x44tracing6\x00":             "trace-cmd",
		"\x04\x08{\x06:\x06ai\x00":             "Ruby's Marshal",

		`{"type":"meta","v":0,"run_id":"b759","sample_interval_usec":1000}` + "\n{}\n": "--jsonl",
		`{"start_time":1.5,"duration":2,"root_frame":{"function":"f"}}`:                "pyinstrument",
		`{"elapsed_time_sec":1.5,"files":{},"max_footprint_mb":3}`:                     "Scalene",
		`{"version":1,"recording":{"instrumentTypes":["timeline-record-type-cpu"]}}`:   "Safari",
		`{"program":"a","total_ticks":7,"cost_centres":[]}`:                            "GHC",
		`{"type": "attached_probes", "data": {"probes": 1}}`:                           "without `-f json`",
		`{"app_name":"a","bug_type":"309"}` + "\n{}\n":                                 "diagnostic report",

		"v 10400 3\nX ls\nI 1000 5e26b9\nt 1 0\nt 2 1\nt 3 2\n":                        "heaptrack_print",
		"<?xml version=\"1.0\"?>\n<trace-toc>\n<run number=\"1\">":                     "xctrace export --input",
		strings.ReplaceAll(deepCopyText, "\t", "    "):                                 "columns were changed",
		sampleText[:strings.Index(sampleText, "Call graph")]:                           "macOS sample",
		"Report Version:   35\nData Source:      Stackshots\n":                         "spindump",
		"    schedule\n    read\n    -                sign-file (8877)\n        1\n\n": "BCC",
		"--- Execution profile ---\nTotal samples       : 42\n":                        "async-profiler's text",
		"@ inst_retired.any [357 samples]\n\n20.86%  [74]     f @ /boot/kernel\n":      "pmcstat",
		"line profiling: sample.interval=20000\n\"f\" \"g\" \n":                        "Rprof",
		"Flat profile:\n\nEach sample counts as 0.01 seconds.\n":                       "gprof",
		"# tracer: function_graph\n#\n":                                                "ftrace",
		"<!doctype html>\n<title>Tachyon Profiler - Flamegraph Report</title>":         "flame graph as an HTML page",
	} {
		wantError(t, strings.NewReader(input), want)
	}
}

func TestInstrumentsTraceIsNamed(t *testing.T) {
	dir := t.TempDir()
	if err := ExplainFolder(dir); err != nil {
		t.Errorf("an empty folder: %v", err)
	}
	if err := os.Mkdir(filepath.Join(dir, "corespace"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := ExplainFolder(dir); err == nil || !strings.Contains(err.Error(), "xctrace export") {
		t.Errorf("got %v", err)
	}
}
