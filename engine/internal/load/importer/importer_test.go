package importer

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/pprof/profile"
	"golang.org/x/text/encoding/unicode"
	"google.golang.org/protobuf/encoding/protowire"

	"proflens/engine/internal/load/limits"
	"proflens/fixtures"
)

var texts = map[string]string{
	"perf": perfText, "folded": foldedText, "two columns": twoColumnText, "v8": v8Text,
	"speedscope": speedscopeText, "debug=1": debug1Text, "debug=2": debug2Text,
	"v8 heap": v8HeapText, "jemalloc": jemallocText,
	"trace events": spansText, "DevTools": devToolsText, "Firefox": firefoxText,
	"sample": sampleText, "xctrace": exportText, "deep copy": deepCopyText, "DTrace": dtraceText, "bpftrace": bpftraceText, "stackprof": stackprofText,
	"callgrind": callgrindText, "Xdebug": xdebugText,
}

func utf16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestTextAsPeopleSaveIt(t *testing.T) {
	for name, clean := range texts {
		crlf := strings.ReplaceAll(clean, "\n", "\r\n")
		for variant, text := range map[string]string{
			"CRLF":             crlf,
			"CR":               strings.ReplaceAll(clean, "\n", "\r"),
			"a code fence":     "```\n" + clean + "```\n",
			"byte order mark":  "\ufeff" + clean,
			"UTF-16LE":         utf16(unicode.LittleEndian, crlf),
			"UTF-16BE":         utf16(unicode.BigEndian, clean),
			"blank lines":      "\n \n" + strings.ReplaceAll(clean, "\n", "\n\n"),
			"trailing space":   strings.ReplaceAll(clean, "\n", " \t\n"),
			"no last newline":  strings.TrimSuffix(clean, "\n"),
			"a title":          "Profile of the server\n$ cat profile\n\n" + clean,
			"a numbered title": "Nightly load test 2026\n\n" + clean,
			"a comment":        "# run 7\n" + clean,
			"an HTTP header":   "HTTP/1.1 200 OK\r\nContent-Type: text/plain; charset=utf-8\r\nContent-Length: 1234\r\n\r\n" + clean,
		} {
			t.Run(name+"/"+variant, func(t *testing.T) {
				if got, want := load(t, text), load(t, clean); !bytes.Equal(got.Data, want.Data) {
					t.Errorf("got\n%s\nwant\n%s", got.Profile, want.Profile)
				}
			})
		}
	}
}

func TestLineNumbersDoNotDependOnLineEnds(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		load(t, strings.Repeat("a;bb 1"+end, 100_000)+"bad"+end).wantWarnings("line 100001 ")
	}
}

func TestWhatIsNoProfileIsNamed(t *testing.T) {
	for input, want := range map[string]string{
		"2ELIFREPh\x00\x00\x00\x00\x00\x00\x00":                   "perf script",
		"go 1.23 trace\x00\x00\x00\x01\x02":                       "before its first goroutine",
		"\x7fELF\x02\x01\x01\x00":                                 "a program or library",
		strings.Repeat("\n\x06\x32\x00\x18\x00\x50\x01", 3):       "Perfetto",
		"SLOW\xf3\x00 \x00":                                       "Android's runtime",
		"PK\x03\x04\x14\x00":                                      "zip archive",
		"a.pb" + strings.Repeat("\x00", 253) + "ustar\x0000":      "tar archive",
		"\n<!DOCTYPE html><title>Sign in</title>":                 `HTML page, not a profile: "Sign in"`,
		`<?xml version="1.0"?><svg>`:                              "SVG",
		"404 page not found\n":                                    `"404 page not found"`,
		"error code: 1020":                                        `"error code: 1020"`,
		"Unauthorized\nRequest 17\nTry again later.\n":            "no known profile format",
		`{"error":"denied","code": 403}`:                          `JSON in no format`,
		`{"resourceSpans":[]}`:                                    "traces, metrics or logs",
		`{"meta":{"version":27,"stackwalk":1},"threads":[]}`:      "Gecko format",
		`{"snapshot":{"meta":{}},"nodes":[1]}`:                    "V8 heap snapshot",
		`{"head":{"hitCount":1},"samples":[1]}`:                   "nested form",
		`{"nodes":[],"samples":[1,2]}`:                            "JSON in no format",
		`<?xml version="1.0"?><Error>`:                            "this is XML",
		"1TISIGINFO     Dump Event\n":                             "Java thread dump",
		" \r\n":                                                   "empty",
		utf16(unicode.LittleEndian, "\x1f\ufffd\x08\x00\x00\x00"): "PowerShell",
		"\x1f\ufffd\x08\x00\x00\x00\x00":                          "PowerShell",
		"FLR\x00\x00\x02\x00\x00":                                 "the recording is cut off",
	} {
		wantError(t, strings.NewReader(input), want)
	}
}

func TestProtobufIsNeverClaimed(t *testing.T) {
	// Its strings read like the text formats, and are most of it.
	p := fixtures.Stacks("main;work 3 thread=A\nmain 1")
	for _, text := range texts {
		p.Comments = append(p.Comments, "\n"+strings.Repeat(text, 5))
	}
	var records [][]byte
	for data := fixtures.Bytes(p); len(data) > 0; {
		_, _, n := protowire.ConsumeField(data)
		records, data = append(records, data[:n]), data[n:]
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		random.Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
		data := slices.Concat(records...)
		if Claims(data) {
			t.Fatalf("claimed %q", data)
		}
	}
	data := fixtures.Bytes(p)
	for length := 2; length < len(data); length++ {
		damaged := slices.Clone(data)
		damaged[length] ^= 0x55
		if Claims(data[:length]) || Claims(damaged) {
			t.Fatalf("claimed when cut or damaged at byte %d", length)
		}
	}
}

func TestEndlessInputMeetsALimit(t *testing.T) {
	for name, c := range map[string]struct {
		start, repeat string
		limit         limits.Limit
	}{
		"one line":       {"", "a", limits.Line},
		"blank lines":    {"", strings.Repeat(" ", 200) + "\n", limits.IdleText},
		"comments":       {perfText, "# and so on, " + strings.Repeat("and on ", 50) + "\n", limits.IdleText},
		"garbage":        {foldedText, "a 1\n?\n", limits.BadLines},
		"one perf stack": {perfText, "\t1 f (/a)\n", limits.Depth},
		"JSON space":     {`{"timeDeltas":[`, " ", limits.JSONValue},
		"JSON keys":      {`{"timeDeltas":[],`, `"a":1,`, limits.JSONKeys},
		"JFR chunk":      {"FLR\x00\x00\x02\x00\x00", "\x01", limits.JFRChunk},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := convert(t.Context(), repeating(c.start, c.repeat))
			if !errors.Is(err, limits.Error{Limit: c.limit}) {
				t.Errorf("got %v", err)
			}
		})
	}
	wantError(t, repeating(`{"timeDeltas":[],"x":`, "["), "10,000 levels of nesting")
}

func TestTheSourcesErrorsArePassedOn(t *testing.T) {
	failure := errors.New("disk on fire")
	for name, text := range texts {
		for _, padding := range []int{0, 2 * textHeadSize} {
			source := io.MultiReader(strings.NewReader(text), strings.NewReader(strings.Repeat("\n", padding)), iotest.ErrReader(failure))
			if _, err := convert(t.Context(), source); !errors.Is(err, failure) {
				t.Errorf("%s: got %v", name, err)
			}
		}
	}
}

func TestConvertCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if _, err := convert(ctx, repeating("", foldedText)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// The counts are those of the JDK's `jfr print`.
func TestJFRStacksFromEveryCheckpoint(t *testing.T) {
	p := load(t, readFile(t, "testdata/checkpoints.jfr.gz"))
	p.wantTypes("samples/count cpu/nanoseconds")
	p.want("cpu", tag("thread"), sums{"main": 11 * 20e6, "worker-1": 19 * 20e6})
	caller := regexp.MustCompile(`first|second`)
	p.want("samples", func(s *profile.Sample) string { return caller.FindString(stack(s)) }, sums{"first": 11, "second": 19})
}
