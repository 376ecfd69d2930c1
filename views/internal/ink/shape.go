package ink

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
)

// needsShaping reports whether s has letters that join, combine or run from right to left:
// Hebrew, Arabic, and the scripts of South and Southeast Asia. Other text is set a rune at a time, which is much faster.
func needsShaping(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return r >= 0x590 && r < 0x10a0 || r >= 0xfb1d && r < 0xfe00 })
}

// A line is shaped text, from left to right.
type line struct {
	glyphs []placed
	width  float32
}

type placed struct {
	*glyph
	x float32
	y int
}

// A form is a glyph of a face, which need not stand for one rune.
type form struct {
	face *font.Face
	id   font.GID
}

// linesKept is several screens of text.
const linesKept = 2000

var (
	segmenter shaping.Segmenter
	shaper    shaping.HarfbuzzShaper
	wrapper   shaping.LineWrapper
)

// ResolveFace implements shaping.Fontmap.
func (p *Pen) ResolveFace(r rune) *font.Face { return p.glyph(r).face }

func (p *Pen) shape(s string) line {
	if shaped, ok := p.lines[s]; ok {
		return shaped
	}
	if len(p.lines) >= linesKept {
		clear(p.lines)
	}
	var shaped line
	for _, run := range p.runs([]rune(s)) {
		for _, g := range run.Glyphs {
			at := placed{p.form(form{run.Face, g.GlyphID}), shaped.width + pixels(g.XOffset), -g.YOffset.Round()}
			shaped.glyphs = append(shaped.glyphs, at)
			shaped.width += pixels(g.Advance)
		}
	}
	p.lines[s] = shaped
	return shaped
}

// runs shapes each stretch of one face and direction, and orders them as they are seen.
func (p *Pen) runs(text []rune) []shaping.Output {
	whole := shaping.Input{Text: text, RunEnd: len(text), Direction: di.DirectionLTR, Size: fixed.Int26_6(p.size * 64)}
	var runs []shaping.Output
	for _, input := range segmenter.Split(whole, p) {
		runs = append(runs, shaper.Shape(input))
	}
	config := shaping.WrapConfig{Direction: di.DirectionLTR, DisableTrailingWhitespaceTrim: true}
	lines, _ := wrapper.WrapParagraphF(config, math.MaxInt32, text, shaping.NewSliceIterator(runs))
	var seen []shaping.Output
	for _, l := range lines {
		slices.SortFunc(l, func(a, b shaping.Output) int { return cmp.Compare(a.VisualIndex, b.VisualIndex) })
		seen = append(seen, l...)
	}
	return seen
}

func (p *Pen) form(f form) *glyph {
	if p.forms[f] == nil {
		p.forms[f] = &glyph{face: f.face, id: f.id, scale: p.size / float32(f.face.Upem())}
	}
	return p.forms[f]
}

func pixels(v fixed.Int26_6) float32 { return float32(v) / 64 }
