package perfmap

import (
	"strings"
	"testing"
)

func TestALaterEntryReplacesAnEarlierOne(t *testing.T) {
	table, err := Read(strings.NewReader("1000 100 LazyCompile:~fib main.js:1\r\n" +
		"0x0000000000002000 0x0000000000000010  int java.lang.String.hashCode()\n" +
		"\n" +
		"1040 20 LazyCompile:*fib main.js:1\n" +
		"3000 10 old\n" +
		"2ff0 100 new\n" +
		"4000 1"))
	if err != nil {
		t.Fatal(err)
	}
	for addr, want := range map[uint64]string{
		0x0fff: "",
		0x103f: "LazyCompile:~fib main.js:1",
		0x1040: "LazyCompile:*fib main.js:1",
		0x1060: "LazyCompile:~fib main.js:1",
		0x1100: "",
		0x200f: "int java.lang.String.hashCode()",
		0x3004: "new",
		0x4000: "",
	} {
		got := ""
		for _, frame := range table.Frames(addr) {
			got += frame.Function
		}
		if got != want {
			t.Errorf("at %#x: got %q, want %q", addr, got, want)
		}
	}
}

func TestOtherTextIsRefused(t *testing.T) {
	if _, err := Read(strings.NewReader("not a map\n")); err == nil {
		t.Error("no error")
	}
}

func FuzzRead(f *testing.F) {
	f.Add("1000 100 f\n1040 20 g h\n", uint64(0x1041))
	f.Add("ffffffffffffffff 2 wraps\n0x0 0x0 empty", uint64(0))
	f.Fuzz(func(t *testing.T, text string, addr uint64) {
		table, err := Read(strings.NewReader(text))
		if err != nil {
			return
		}
		for _, frame := range table.Frames(addr) {
			if !strings.Contains(text, frame.Function) {
				t.Errorf("%q is not in the map", frame.Function)
			}
		}
	})
}
