package importer

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
)

// These write Python objects as its marshal module does.
func pyInt(n int) string { return string(binary.LittleEndian.AppendUint32([]byte("i"), uint32(n))) }
func pyFloat(n float64) string {
	return string(binary.LittleEndian.AppendUint64([]byte("g"), math.Float64bits(n)))
}
func pyText(s string) string { return string([]byte{'z', byte(len(s))}) + s }
func pyTuple(items ...string) string {
	return string([]byte{')', byte(len(items))}) + strings.Join(items, "")
}
func pyDict(items ...string) string { return "{" + strings.Join(items, "") + "0" }

func pyLabel(file string, line int, name string) string {
	return pyTuple(pyText(file), pyInt(line), pyText(name))
}

// pyFigures are those of a function that does not recurse, or without callers those of a call.
func pyFigures(calls int, own, cum float64, callers ...string) string {
	return pyTuple(append([]string{pyInt(calls), pyInt(calls), pyFloat(own), pyFloat(cum)}, callers...)...)
}

var (
	pyMain       = pyLabel("app.py", 1, "main")
	cProfileData = pyDict(
		pyMain, pyFigures(1, 1, 16, pyDict()),
		pyLabel("app.py", 10, "run"), pyFigures(2, 2, 2, pyDict(pyMain, pyFigures(2, 2, 2))),
		pyLabel("app.py", 20, "run"), pyFigures(3, 3, 3, pyDict(pyMain, pyFigures(3, 3, 3))),
		pyLabel("lib/job.py", 5, "run"), pyFigures(1, 4, 4, pyDict(pyMain, pyFigures(1, 4, 4))),
		pyLabel("lib/job.py", 9, "main"), pyFigures(1, 1, 1, pyDict(pyMain, pyFigures(1, 1, 1))),
		pyLabel("~", 0, "<function f at 0x7f10>"), pyFigures(9, 5, 5, pyDict(pyMain, pyFigures(9, 5, 5))),
	)
)

func TestCProfileHasARowForEachFunction(t *testing.T) {
	p := load(t, cProfileData)
	p.wantTypes("time/nanoseconds calls/count")
	p.want("time", leafName, sums{
		"main (app.py)": 1e9, "main (job.py)": 1e9, "run (app.py:10)": 2e9, "run (app.py:20)": 3e9, "run (job.py)": 4e9, "<function f>": 5e9,
	})
	p.want("calls", leafName, sums{
		"main (app.py)": 1, "main (job.py)": 1, "run (app.py:10)": 2, "run (app.py:20)": 3, "run (job.py)": 1, "<function f>": 9,
	})
}

// Of two dataclasses' __init__, cProfile saves one, but lists both as the caller of check.
func TestCProfileKeepsCumWhereFunctionsWereOverwritten(t *testing.T) {
	const lost = "main;(functions that cProfile overwrote)"
	init := pyLabel("<string>", 2, "__init__")
	load(t, pyDict(
		pyMain, pyFigures(1, 1, 16, pyDict()),
		init, pyFigures(1, 1, 3, pyDict(pyMain, pyFigures(1, 1, 3))),
		pyLabel("app.py", 7, "check"), pyFigures(2, 10, 10, pyDict(init, pyFigures(2, 10, 10))),
	)).want("time", stack, sums{"main": 1e9, "main;__init__": 1e9, "main;__init__;check": 2e9, lost: 4e9, lost + ";check": 8e9})
}

func TestSampledStatisticsCountNoCalls(t *testing.T) {
	figures := func(own, all int, callers ...string) string {
		return pyTuple(pyInt(own), pyInt(all), pyFloat(float64(own)/10), pyFloat(float64(all)/10), pyDict(callers...))
	}
	p := load(t, pyDict(
		pyMain, figures(0, 30),
		pyLabel("app.py", 7, "work"), figures(10, 10, pyMain, pyInt(10)),
		pyLabel("app.py", 8, "work"), figures(20, 20, pyMain, pyInt(20)),
		pyTuple(pyText("__sampled__")), "T",
	))
	p.wantTypes("time/nanoseconds")
	p.want("time", stack, sums{"main;work": 3e9})
	p.want("time", leafPlace, sums{"app.py:7": 1e9, "app.py:8": 2e9})
}

func TestDamagedCProfile(t *testing.T) {
	for length := 3; length < len(cProfileData); length++ {
		wantError(t, strings.NewReader(cProfileData[:length]), "cut off")
	}
	for data, want := range map[string]string{
		pyDict(pyMain, pyInt(1)):                               "not the statistics of a profile",
		"{" + pyMain + strings.Repeat("{", 100):                "not the statistics of a profile",
		pyDict(pyMain, "r\x07\x00\x00\x00"):                    "an object that they do not hold",
		pyDict(pyMain, "u\xff\xff\xff\x7f"):                    "over the limit",
		pyDict(pyMain, pyFigures(1, math.Inf(1), 1, pyDict())): "out of range",
	} {
		wantError(t, strings.NewReader(data), want)
	}
	load(t, cProfileData+cProfileData).wantWarnings("Data after the statistics")
}

func TestCProfileRecordingEqualsPstats(t *testing.T) {
	s := newStudio(t, "python3")
	var rows []struct {
		File, Name             string
		Line, Calls, Flat, Cum int64
	}
	if err := json.Unmarshal([]byte(s.run("python3 calls.py")), &rows); err != nil || len(rows) < 20 {
		t.Fatalf("pstats gave %d rows: %v", len(rows), err)
	}
	p := load(t, readFile(t, s.dir+"/out.prof"))
	flats, cums, calls := p.sums("time", leafName), p.cumsOf("time"), p.sums("calls", leafName)
	for _, row := range rows {
		name := row.Name
		if before, _, hasAddress := strings.Cut(name, " at 0x"); hasAddress {
			name = before + ">"
		}
		for _, f := range p.Function {
			if f.Filename == row.File && f.StartLine == row.Line && strings.HasPrefix(f.Name, row.Name) {
				name = f.Name
			}
		}
		if flats[name] != row.Flat || cums[name] != row.Cum || calls[name] != row.Calls {
			t.Errorf("%s has flat %d and cum %d in %d calls, want %+v", name, flats[name], cums[name], calls[name], row)
		}
	}
	for version := range 5 {
		if other := load(t, readFile(t, fmt.Sprintf("%s/version%d.prof", s.dir, version))); !bytes.Equal(other.Data, p.Data) {
			t.Errorf("version %d of the marshal format gives another profile", version)
		}
	}
	if got := load(t, readFile(t, s.dir+"/pure.prof")).sums("calls", leafName)["fib"]; got != 177 {
		t.Errorf("the profile module has %d calls of fib, want 177", got)
	}
}

func FuzzCProfile(f *testing.F) {
	fuzz(f, cProfileData, "\xfb\xa9\x03\xda\x01a\xe9\x01\x00\x00\x00r\x02\x00\x00\x00"+pyFigures(1, 1, 2, pyDict("r\x01\x00\x00\x00", "l\x01\x00\x00\x00\x02\x00"))+"0")
}
