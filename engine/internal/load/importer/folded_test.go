package importer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
)

const foldedText = "main;f (a.py:1);leaf 3\nmain;Thread 2 4\nmain;f (a.py:1);leaf 2\n{main};#private\t1\n 7\n"

func TestFolded(t *testing.T) {
	p := load(t, foldedText)
	p.wantTypes("samples/count")
	p.wantWarnings()
	p.want("", stack, sums{"main;f;leaf": 5, "main;Thread 2": 4, "{main};#private": 1, "": 7})
	if len(p.Sample) != 4 || p.FramesRead != 10 || p.FramesStored != 6 {
		t.Errorf("%d samples, %d frames read, %d stored", len(p.Sample), p.FramesRead, p.FramesStored)
	}
}

func TestFoldedPythonFramesHaveAFileAndALine(t *testing.T) {
	place := func(s *profile.Sample) string {
		line := s.Location[0].Line[0]
		return fmt.Sprint(line.Function.Name, "|", line.Function.Filename, "|", line.Line)
	}
	const pySpy = "<module> (app.py:3);"
	for stack, want := range map[string]string{
		"work (shop/cart.py:12)":                     "work|shop/cart.py|12",
		"work (cart.py)":                             "work|cart.py|0",
		`work (C:\Program Files (x86)\cart.py:12)`:   `work|C:\Program Files (x86)\cart.py|12`,
		"_find (<frozen importlib._bootstrap>:1002)": "_find|<frozen importlib._bootstrap>|1002",
		pySpy + "<module> (lib.py:1)":                "<module> (lib.py)|lib.py|1",
		pySpy + "run (manage:6)":                     "run|manage|6",
		pySpy + "f(int) (a.cc:7)":                    "f(int)|a.cc|7",
		pySpy + "thread (0x7F12)":                    "thread (0x7F12)||0",
		pySpy + "0x7f12 (libc.so.6)":                 "0x7f12 (libc.so.6)||0",
		`P1;T1;C:\shop\cart.py:Cart.add:12`:          `Cart.add|C:\shop\cart.py|12`,
		"encoder.py:JSONEncoder.encode:-1":           "JSONEncoder.encode|json/encoder.py|0",
		"types.py:Order.total:3":                     "Order.total|./types.py|3",
		"tid:12":                                     "tid:12||0",
		"worker (pool:3)":                            "worker (pool:3)||0",
	} {
		load(t, "main;"+stack+" 2\n").want("", place, sums{want: 2})
	}
	p := load(t, "main (a.py:1);work (a.py:5) 2\nmain (a.py:2);work (a.py:6) 3\n")
	p.want("", stack, sums{"main;work": 5})
	p.want("", leafLine, sums{"work:5": 2, "work:6": 3})
}

const twoColumnText = "main;a 1 2\nmain;b 3 0\nmain;Thread 2 0 5\n"

func TestFoldedInTwoColumns(t *testing.T) {
	p := load(t, twoColumnText)
	p.wantTypes("base/count new/count")
	p.want("base", stack, sums{"main;a": 1, "main;b": 3})
	p.want("", stack, sums{"main;a": 2, "main;Thread 2": 5})
	if p.Format != TwoColumnFormat {
		t.Errorf("format %q", p.Format)
	}
	load(t, twoColumnText+"main;cut 4").wantWarnings("line 4 is not a stack with two counts")
	load(t, "main;odd 4\n"+twoColumnText).wantWarnings("line 1 has one count where most lines have two")
}

func TestFoldedReportsUnreadableLines(t *testing.T) {
	p := load(t, "a;b 1\n\na;c\na;d 1,000\na;e 99999999999999999999\na;b 1\n")
	p.want("", stack, sums{"a;b": 2})
	p.wantWarnings("line 3 ", "line 4 ", "line 5 ")

	p = load(t, strings.Repeat("a;b 1\nbad\n", 25))
	if last := p.Warnings[len(p.Warnings)-1]; len(p.Warnings) != 11 || !strings.HasPrefix(last, "25 unreadable") {
		t.Errorf("warnings %q", p.Warnings)
	}
}

func TestFoldedFractions(t *testing.T) {
	large := load(t, strings.Repeat("a;b 100.25\n", 8)+"a;c 1.5e3\n")
	large.want("samples", stack, sums{"a;b": 802, "a;c": 1500})
	large.wantWarnings("line 1 is the first with a fraction")

	small := load(t, "a;b 0.3\na;c .1\na;d 2\n")
	small.wantTypes("weight/millionths")
	small.want("", stack, sums{"a;b": 300_000, "a;c": 100_000, "a;d": 2_000_000})
}

func TestFoldedSemicolonsInRustArrays(t *testing.T) {
	for line, depth := range map[string]int{
		"main;f::<[u8; 2]>;g 1":      3,
		"main;f::<[[u8; 2]; N]>;g 1": 3,
		"main;<[T; N] as A>::f 1":    2,
		"main; [unknown]; f[0] 1":    3,
		"main;a[; b;c] 1":            4,
	} {
		if p := load(t, "main;f::<[u8;g 5\n"+line); len(p.Sample[1].Location) != depth {
			t.Errorf("%s has %d frames", line, len(p.Sample[1].Location))
		}
	}
}

func TestFoldedNamesThatEndInANumber(t *testing.T) {
	for text, want := range map[string]struct{ types, warning string }{
		"m line 3;w line 12 30\nm line 3 7\n":        {"samples/count", ""},
		"m line 3;w line 12 30 40\nm line 3 7 8\n":   {"base/count new/count", ""},
		"Thread 2;main;w 12 30\nThread 2;main 7 8\n": {"base/count new/count", ""},
		"main 3;work 12 30\nmain 3;idle 20 10\n":     {"base/count new/count", "every line ends in two numbers"},
		"worker 1 30\nworker 2 10\n":                 {"base/count new/count", "every line ends in two numbers"},
	} {
		p := load(t, text)
		p.wantTypes(want.types)
		p.wantWarningIfAny(want.warning)
	}
}

func TestFoldedSumsNeverWrap(t *testing.T) {
	wantError(t, strings.NewReader(strings.Repeat("a;b 5000000000000000000\n", 2)), "line 2: the values of \"samples\" add up to more")
}

func TestFoldedStackLongerThanTheHead(t *testing.T) {
	if p := load(t, strings.Repeat("recurse;", 200_000)+"leaf 2\n"); len(p.Sample[0].Location) != 200_001 {
		t.Errorf("depth %d", len(p.Sample[0].Location))
	}
}

func TestFoldedNamesMayHoldOddBytes(t *testing.T) {
	load(t, "main;\x01label;caf\xe9;\x1b[31mred 2\nmain;other 1\n").
		want("", stack, sums{"main;\x01label;caf\xe9;\x1b[31mred": 2, "main;other": 1})
}
