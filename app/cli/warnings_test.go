package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/app/internal/command"
	"proflens/fixtures"
	"proflens/internal/plain"
)

// reportLines returns, without their files, the command lines of every report and export in some formats.
func reportLines(function string, formats, exports []string) (lines [][]string) {
	for _, c := range command.Commands {
		words := []string{c.Name}
		if slices.Contains([]string{"peek", "list", "disasm"}, c.Name) {
			words = append(words, function)
		}
		switch c.Name {
		case "clear-cache", "disasm": // one reads no file, and the other needs a binary
		case "export":
			for _, to := range exports {
				lines = append(lines, []string{"export", "-o", "-", "--to", to})
			}
			lines = append(lines, []string{"export", "-o", "-", "--to", "html", "--trend", "--select", function})
		default:
			for _, format := range formats {
				lines = append(lines, append([]string{c.Name, "--format", format}, words[1:]...))
			}
		}
	}
	return lines
}

func TestEveryWarningReachesEveryFormatThatHasAPlaceForIt(t *testing.T) {
	files := map[string]*profile.Profile{}
	for i := range 3 {
		p := fixtures.Stacks("main;work 5 timestamp_ns=1\nmain;rest 7 timestamp_ns=9")
		p.DropFrames = "(?<=x)"
		files[fmt.Sprint("p", i)] = p
	}
	inFolder(t, files)
	if err := os.WriteFile("broken.pb.gz", []byte("\x1f\x8b"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, line := range reportLines("work", []string{"json", "markdown"}, []string{"html", "svg", "graph-svg", "dot"}) {
		want := []string{"broken.pb.gz", "drop_frames", "typo"}
		switch line[0] {
		case "diff":
			line = append(line, ".")
		case "info":
			want = want[:2] // it applies no filter
		}
		if line[0] != "info" {
			line = append(line, "--hide", "typo")
		}
		got := cli(t, append(line, ".")...)
		for _, word := range want {
			// The flag itself is in every picture's heading, so the warning must name its pattern a second time.
			inFlags := 0
			if word == "typo" && line[0] == "export" && line[4] != "dot" {
				inFlags = 1
			}
			if got.status != exitDone || strings.Count(got.out, word) <= inFlags || !strings.Contains(got.err, word) {
				t.Errorf("%s does not warn of %s: %d, %s", line, word, got.status, got.err)
			}
		}
	}
}

func TestNoTextOfAProfileSteersATerminalOrBreaksALine(t *testing.T) {
	const codes = "\x1b[2J\a\u009b\u202e\xff\r\nNEXT<img>"
	files := map[string]*profile.Profile{}
	for i := range 3 {
		p := fixtures.Stacks(fmt.Sprint("main;work ", 500*(1+i), " thread=a timestamp_ns=1\nmain;rest 700 key=b timestamp_ns=9"))
		p.SampleType[0] = &profile.ValueType{Type: "type" + codes, Unit: "unit" + codes}
		p.PeriodType, p.Period, p.Comments, p.DocURL = p.SampleType[0], 2, []string{codes}, codes
		for _, f := range p.Function {
			f.Name, f.Filename = f.Name+codes, "file"+codes
		}
		p.Mapping = append(p.Mapping, &profile.Mapping{ID: uint64(len(p.Mapping) + 1), File: codes, BuildID: codes, Limit: 1})
		for _, s := range p.Sample {
			s.Label["thread"], s.Label["key"+codes] = []string{codes}, []string{codes}
			s.NumLabel["size"], s.NumUnit = []int64{3}, map[string][]string{"size": {codes}}
		}
		files[fmt.Sprint("p", i)] = p
	}
	inFolder(t, files)
	code := regexp.MustCompile("`[^`]*`")
	for _, line := range reportLines("work"+codes, []string{"text", "json", "csv", "markdown"}, []string{"html", "svg", "graph-svg", "dot", "folded"}) {
		for _, files := range [][]string{{"p0", "p1", "p2"}, {"--base", "p0", "p2"}} {
			compared := files[0] == "--base"
			if line[0] == "diff" && !compared || compared && (slices.Contains([]string{"summary", "timeline", "spans", "trend", "info"}, line[0]) || slices.Contains(line, "--trend")) {
				continue
			}
			got := cli(t, append(line, files...)...)
			if got.status != exitDone {
				t.Errorf("%q %s: %s", line, files, got.err)
			}
			for text := range strings.Lines(strings.ReplaceAll(got.out+got.err, "\t", " ")) {
				if text = strings.TrimSuffix(text, "\n"); plain.Text(text) != text || strings.HasPrefix(text, "NEXT") {
					t.Errorf("%q %s prints %.200q", line, files, text)
					break
				}
			}
			switch line[2] {
			case "json":
				if first, _, _ := strings.Cut(got.out, "\n"); !json.Valid([]byte(first)) {
					t.Errorf("%q %s is no JSON", line, files)
				}
			case "markdown":
				if prose := code.ReplaceAllString(got.out, ""); strings.Contains(prose, "<img>") {
					t.Errorf("%q %s has markup from the profile: %.300s", line, files, prose)
				}
			}
		}
	}
}

func TestAnExportedGraphNamesWhatItCouldNotExpand(t *testing.T) {
	inFolder(t, map[string]*profile.Profile{"p": fixtures.Stacks("main;work 5")})
	wantResult(t, cli(t, "export", "--to", "dot", "-o", "-", "--expand", "typo", "p"), exitDone, "matches no function", "matches no function")
}
