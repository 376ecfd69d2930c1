package paint

import (
	"bytes"
	"image"
	"image/color"
	"os"
	"strconv"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/internal/palette"
	"proflens/model"
)

var light = Colors{Ground: color.RGBA{255, 255, 255, 255}, Ink: color.RGBA{0, 0, 0, 255}, Boxes: palette.For(false)}

func read(t testing.TB, p *profile.Profile) *engine.Profile {
	opened, err := engine.Read(t.Context(), "test", bytes.NewReader(fixtures.Bytes(p)), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return opened
}

func sheetOf(t testing.TB, p *engine.Profile, pixels int) *Sheet {
	tree, err := engine.Analyze(p).Tree(t.Context(), model.Query{}, model.TreeOptions{})
	if err != nil {
		t.Fatal(err)
	}
	viewport := model.Viewport{To: 1, Pixels: pixels}
	flame, err := tree.Layout(t.Context(), viewport)
	if err != nil {
		t.Fatal(err)
	}
	return NewSheet(flame, viewport, false, Style{})
}

func painted(t *testing.T, stacks string, marks Marks) *image.RGBA {
	dst := image.NewRGBA(image.Rect(0, 0, 1000, 100))
	NewPainter(1).Paint(dst, Whole, light, marks, sheetOf(t, read(t, fixtures.Stacks(stacks)), 1000))
	return dst
}

func TestHitTestingAgreesWithThePixels(t *testing.T) {
	for seed := range uint64(20) {
		sheet := sheetOf(t, read(t, fixtures.Random(seed)), 300)
		camera := Whole.Zoomed(1+float64(seed%4), 0.3)
		camera.Scroll = float64(seed%3) * 0.7
		dst, p := image.NewRGBA(image.Rect(0, 0, 300, 200)), NewPainter(1+float32(seed%3)/2)
		p.Paint(dst, camera, light, Marks{}, sheet)
		grid := p.Grid(camera, dst.Rect.Size())
		for i := range 300 * 200 {
			at := image.Pt(i%300, i/300)
			n, hit := sheet.At(grid.Locate(at))
			box := grid.Box(n)
			if hit && !at.In(image.Rect(box.Min.X-1, box.Min.Y, box.Max.X+1, box.Max.Y)) {
				t.Fatalf("seed %d: %v hits %s, whose box is %v", seed, at, n.Name, box)
			}
			// A box's last line of pixels is clear of its label.
			if hit && at.Y == grid.y(n.Depth)+grid.Row-1 && at.Y > 2*grid.Row && at.X == box.Min.X && dst.RGBAAt(at.X, at.Y) != light.Boxes.Fill(palette.Of(&n, model.ByOwner)) {
				t.Fatalf("seed %d: %v hits %s, but has another colour", seed, at, n.Name)
			}
		}
	}
}

func TestMarks(t *testing.T) {
	const stacks = "a;f 1\nb+f 1"
	const left, right, edge = 300, 800, 2 * RowHeight
	plain := painted(t, stacks, Marks{})
	if plain.RGBAAt(left, edge) != light.Ground || plain.RGBAAt(right, edge) != plain.RGBAAt(right, edge+5) {
		t.Error("only the inlined frame should be joined to its caller")
	}
	selected := painted(t, stacks, Marks{Function: "f"})
	if selected.RGBAAt(left, edge+1) != light.Ink || selected.RGBAAt(right, edge+1) != light.Ink || selected.RGBAAt(left, RowHeight+1) == light.Ink {
		t.Error("the boxes of f, and no others, should be outlined")
	}
	searched := painted(t, stacks, Marks{Matches: func(f model.Frame) bool { return f.Name == "f" }})
	if searched.RGBAAt(left, edge+5) != plain.RGBAAt(left, edge+5) || searched.RGBAAt(left, edge-5) == plain.RGBAAt(left, edge-5) {
		t.Error("all but f should be dimmed")
	}
}

func TestCalleesTooThinToDrawDoNotLookLikeFlatTime(t *testing.T) {
	stacks := "main 2000\n"
	for i := range 2000 {
		stacks += "main;f" + strconv.Itoa(i) + " 1\n"
	}
	dst := painted(t, stacks, Marks{})
	if y := 2*RowHeight + 5; dst.RGBAAt(499, y) == light.Ground || dst.RGBAAt(501, y) != light.Ground {
		t.Error("the callees' half should be shaded, and the flat half not")
	}
}

func TestANarrowBoxDropsThePackageFirst(t *testing.T) {
	p, n := NewPainter(1), &model.Node{Depth: 1, Frame: model.Frame{Name: "acme::codec::Frame::Checksum"}}
	for room, want := range map[float32]string{400: n.Name, 125: "Frame::Checksum", 62: "Checksum", 35: "Che…", 12: ""} {
		if got := p.fit(n, room); got != want {
			t.Errorf("in %v pixels: %q, want %q", room, got, want)
		}
	}
}

func TestAFoldedBoxCountsItsFramesWhileItsNameHasRoom(t *testing.T) {
	p, n := NewPainter(1), &model.Node{Depth: 1, Frame: model.Frame{Name: "codec.Checksum"}, Folded: make([]model.Frame, 16)}
	for room, want := range map[float32]string{400: "codec.Checksum (17 frames)", 135: "Checksum (17 frames)", 90: "Checksum (17)", 62: "Checksum"} {
		if got := p.fit(n, room); got != want {
			t.Errorf("in %v pixels: %q, want %q", room, got, want)
		}
	}
}

// BenchmarkPaint draws a whole frame of 1600×900 with a selection, from the
// profile at $PROFLENS_BENCH_PROFILE or a generated one.
func BenchmarkPaint(b *testing.B) {
	var p *engine.Profile
	if path := os.Getenv("PROFLENS_BENCH_PROFILE"); path != "" {
		var err error
		p, err = engine.Open(b.Context(), path, engine.Options{})
		if err != nil {
			b.Fatal(err)
		}
	} else {
		p = read(b, fixtures.Generate(fixtures.Shape{Samples: 50_000, Functions: 5000, Seed: 1, Run: 1}))
	}
	sheet, painter := sheetOf(b, p, 1600), NewPainter(1)
	dst, chosen := image.NewRGBA(image.Rect(0, 0, 1600, 900)), sheet.boxes[len(sheet.boxes)/2]
	for b.Loop() {
		painter.Paint(dst, Whole, light, Marks{Function: chosen.Function, Node: chosen.ID}, sheet)
	}
	b.ReportMetric(float64(len(sheet.boxes)), "boxes")
}
