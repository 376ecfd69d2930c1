package engine_test

import (
	"bytes"
	"encoding/xml"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/internal/plain"
	"proflens/model"
)

// awkwardNames would each do something if a page took them for markup.
var awkwardNames = []string{
	`</script><script>document.title="ran"</script>`, `<img src=x onerror="document.title='ran'">`, `<!--<script>`,
	`]]>&amp;"'`, "=cmd()", "$(x)", "{{.}}", "bell\a\x00\x1b[31m\u202e", "bad\xff\xfe", "計算.走る",
}

func awkwardProfile() *profile.Profile {
	p := fixtures.Stacks("a 1 k=v\nb 1\nc 1\nd 1\ne 1\nf 1\ng 1\nh 1\ni 1\nj 1")
	for i, name := range awkwardNames {
		p.Function[i].Name, p.Function[i].SystemName = name, name
	}
	p.Sample[0].Label = map[string][]string{awkwardNames[0]: {awkwardNames[1]}}
	return p
}

// exported writes one profile, or a comparison of two.
func exported(t *testing.T, format model.ExportFormat, q model.Query, e engine.Export, profiles ...*profile.Profile) string {
	t.Helper()
	var opened []*engine.Profile
	for _, p := range profiles {
		o, err := engine.Read(t.Context(), "test", bytes.NewReader(fixtures.Bytes(p)), engine.Options{})
		if err != nil {
			t.Fatal(err)
		}
		opened = append(opened, o)
	}
	a := engine.Analyze(opened[0])
	var err error
	if len(opened) == 2 {
		a, err = engine.Compare(t.Context(), opened[:1], opened[1:])
	}
	var out strings.Builder
	if err == nil {
		e.Format, e.Query = format, q
		var sources []string
		sources, err = a.Export(t.Context(), &out, e)
		for _, sentence := range sources {
			out.WriteString("<!-- told: " + sentence + " -->")
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

type svgPicture struct {
	Heading []string `xml:"text"`
	Boxes   []struct {
		Title string `xml:"title"`
		Rect  struct {
			X     float64 `xml:"x,attr"`
			Width float64 `xml:"width,attr"`
			Fill  string  `xml:"fill,attr"`
		} `xml:"rect"`
		Label string `xml:"text"`
	} `xml:"g"`
}

func exportedSVG(t *testing.T, q model.Query, options engine.Export, profiles ...*profile.Profile) (picture svgPicture) {
	t.Helper()
	if err := xml.Unmarshal([]byte(exported(t, model.SVG, q, options, profiles...)), &picture); err != nil {
		t.Fatal(err)
	}
	return picture
}

func TestSVGShowsTheView(t *testing.T) {
	q := model.Query{Filters: []model.Filter{{Kind: model.Ignore, Text: "idle"}}}
	picture := exportedSVG(t, q, engine.Export{ExportOptions: model.ExportOptions{Title: "cpu.pb", Note: "Look\r\nhere"}}, fixtures.Stacks("main;a 30\nmain;b 10\nidle 60"))
	last := picture.Boxes[len(picture.Boxes)-1]
	if len(picture.Boxes) != 4 || last.Title != "b\nCum: 10 (10.0%)\nFlat: 10 (10.0%)\nOwner: program, in b.go" || last.Rect.X != 910 || last.Rect.Width != 299 {
		t.Errorf("the boxes are %+v", picture.Boxes)
	}
	want := []string{"cpu.pb", "Samples after filters: 40.0% of 100. Callers are above their callees. Colours show the owner of the code.", "--ignore=idle", "Look", "here", "program"}
	if !slices.Equal(picture.Heading, want) {
		t.Errorf("the heading is %q", picture.Heading)
	}
}

func TestSVGFoldsChainsAndColoursByPackage(t *testing.T) {
	p := fixtures.Stacks("main.main;main.run;net/http.Get 95\nmain.main;main.run;os.(*File).Close 5")
	e := engine.Export{Request: model.Request{Flame: model.FlameOptions{FoldChains: true}}}
	boxes := exportedSVG(t, model.Query{}, e, p).Boxes
	if len(boxes) != 4 || boxes[1].Label != "main.run (2 frames)" || !strings.HasSuffix(boxes[1].Title, "main.main\n  main.run") ||
		boxes[3].Label != "Close" || boxes[2].Rect.Fill != boxes[3].Rect.Fill {
		t.Errorf("the boxes are %+v", boxes)
	}
	e.Flame.Colors = model.ByPackage
	if picture := exportedSVG(t, model.Query{}, e, p); picture.Boxes[2].Rect.Fill == picture.Boxes[3].Rect.Fill || !slices.Contains(picture.Heading, "net/http") {
		t.Errorf("by package it is %+v", picture)
	}
}

func TestSVGKeepsNamesAsText(t *testing.T) {
	var names []string
	for _, box := range exportedSVG(t, model.Query{}, engine.Export{ExportOptions: model.ExportOptions{Title: awkwardNames[0], Note: "\uffff"}}, awkwardProfile()).Boxes {
		names = append(names, strings.Split(box.Title, "\n")[0])
	}
	for _, name := range awkwardNames {
		if !slices.Contains(names, plain.Text(name)) {
			t.Errorf("%q is not among %q", name, names)
		}
	}
}

func TestPicturesOfAStack20000Deep(t *testing.T) {
	deep := fixtures.Stacks(strings.Repeat("walk;", 19_999) + "leaf 1")
	if picture := exportedSVG(t, model.Query{}, engine.Export{}, deep); len(picture.Boxes) != 20_001 || picture.Heading[0] != "test" {
		t.Errorf("the picture has %d boxes under %q", len(picture.Boxes), picture.Heading)
	}
	if page := exported(t, model.HTML, model.Query{}, engine.Export{}, deep); !strings.Contains(page, ">leaf</a>") {
		t.Error("the report lacks the leaf's row")
	}
}
