// Package ink draws text and boxes straight into an image.
//
// Fyne keeps a texture for each distinct text for a minute, which a scrolling
// table of 200,000 names cannot afford. A Pen keeps one mask for each glyph.
// Pens are for the UI thread only.
package ink

import (
	"image"
	"image/color"
	"math"
	"regexp"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"proflens/internal/units"
)

// A Pen writes in one style and size. All its measures are in pixels.
type Pen struct {
	style  fyne.TextStyle
	size   float32
	glyphs map[rune]*glyph
	ascii  [utf8.RuneSelf]*glyph
	// forms are the glyphs that shaping has picked, and lines the texts shaped of late.
	forms map[form]*glyph
	lines map[string]line
}

type penKey struct {
	style fyne.TextStyle
	size  float32
}

var pens = map[penKey]*Pen{}

// NewPen returns the shared pen for a size in pixels. The style may be bold or monospace.
func NewPen(size float32, style fyne.TextStyle) *Pen {
	key := penKey{style, float32(math.Round(float64(size)*4) / 4)}
	if pens[key] == nil {
		pens[key] = &Pen{style: style, size: key.size, glyphs: map[rune]*glyph{}, forms: map[form]*glyph{}, lines: map[string]line{}}
	}
	return pens[key]
}

func (p *Pen) glyph(r rune) *glyph {
	if r < utf8.RuneSelf {
		if p.ascii[r] == nil {
			p.ascii[r] = newGlyph(r, p.style, p.size)
		}
		return p.ascii[r]
	}
	if p.glyphs[r] == nil {
		p.glyphs[r] = newGlyph(r, p.style, p.size)
	}
	return p.glyphs[r]
}

// Width measures s.
func (p *Pen) Width(s string) float32 {
	if needsShaping(s) {
		return p.shape(s).width
	}
	var width float32
	for _, r := range s {
		width += p.glyph(r).advance
	}
	return width
}

// Head returns how many bytes from the start of s fit into width.
func (p *Pen) Head(s string, width float32) int {
	for i, r := range s {
		width -= p.glyph(r).advance
		if width < -0.01 {
			return i
		}
	}
	return len(s)
}

// Wrap breaks s into lines that fit width, at a space if there is one nearby. The last of mostLines is Cut.
func (p *Pen) Wrap(s string, width float32, mostLines int) (lines []string) {
	for s != "" {
		end := p.Head(s, width)
		if space := strings.LastIndexByte(s[:end], ' '); end < len(s) && space > end/2 {
			end = space + 1
		}
		if len(lines) == mostLines-1 {
			return append(lines, p.Cut(s, width))
		}
		lines, s = append(lines, s[:end]), s[end:]
	}
	return lines
}

// Cut shortens s in the middle to fit width. It keeps more of the end, which tells names apart.
// A figure among the words is left whole or left out.
func (p *Pen) Cut(s string, width float32) string {
	if !needsShaping(s) {
		return p.cut(s, width)
	}
	// Joined letters differ in width from the single ones that cut measures.
	fitted := s
	for room := width; fitted != "" && p.Width(fitted) > width; room -= p.size {
		fitted = p.cut(s, room)
	}
	return fitted
}

func (p *Pen) cut(s string, width float32) string {
	if p.Head(s, width) == len(s) {
		return s
	}
	width -= p.Width("…")
	if width < 0 {
		return ""
	}
	head := s[:p.Head(s, width*0.4)]
	width -= p.Width(head)
	tail := len(s)
	for tail > len(head) {
		r, n := utf8.DecodeLastRuneInString(s[:tail])
		width -= p.glyph(r).advance
		if width < 0 {
			break
		}
		tail -= n
	}
	start, _ := figureAround(s, len(head))
	_, end := figureAround(s, tail)
	return s[:start] + "…" + s[end:]
}

var figureWord = regexp.MustCompile(`^[(+-]*\d[\d,.]*(%|/s)?[),.:]*$`)

// figureAround returns the bounds of the figure that a position would split in running text, or else the position twice.
func figureAround(s string, at int) (start, end int) {
	start, end = strings.LastIndexByte(s[:at], ' ')+1, len(s)
	if space := strings.IndexByte(s[at:], ' '); space >= 0 {
		end = at + space
	}
	if start == at || end == at || end-start == len(s) || !figureWord.MatchString(s[start:end]) {
		return at, at
	}
	return start, end
}

// FitFigure returns the fullest form of a figure that fits width. It never cuts
// one, since what is left would read as another number.
func (p *Pen) FitFigure(figure string, width float32) string {
	if p.Width(figure) <= width {
		return figure
	}
	for _, short := range units.Shortened(figure) {
		if p.Width(short) <= width {
			return short
		}
	}
	return p.Cut("…", width)
}

// Draw writes s on an opaque image, from x and centred on the line middle. It returns where the text ends.
func (p *Pen) Draw(dst *image.RGBA, s string, x, middle float32, c color.NRGBA) float32 {
	baseline := int(middle + p.size*0.36 + 0.5)
	if needsShaping(s) {
		shaped := p.shape(s)
		for _, g := range shaped.glyphs {
			g.draw(dst, x+g.x, baseline+g.y, c)
		}
		return x + shaped.width
	}
	for _, r := range s {
		g := p.glyph(r)
		g.draw(dst, x, baseline, c)
		x += g.advance
	}
	return x
}

func (g *glyph) draw(dst *image.RGBA, x float32, baseline int, c color.NRGBA) {
	steps := int(x*phases + 0.5)
	blend(dst, g.mask(max(steps, 0)%phases), image.Pt(steps/phases, baseline), c)
}

func blend(dst *image.RGBA, mask *image.Alpha, at image.Point, c color.NRGBA) {
	area := mask.Rect.Add(at).Intersect(dst.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		to := dst.Pix[dst.PixOffset(area.Min.X, y):]
		for i, cover := range mask.Pix[mask.PixOffset(area.Min.X-at.X, y-at.Y):][:area.Dx()] {
			if cover == 0 {
				continue
			}
			a, pixel := uint32(cover), to[4*i:4*i+3]
			pixel[0] = uint8((uint32(pixel[0])*(255-a) + uint32(c.R)*a) / 255)
			pixel[1] = uint8((uint32(pixel[1])*(255-a) + uint32(c.G)*a) / 255)
			pixel[2] = uint8((uint32(pixel[2])*(255-a) + uint32(c.B)*a) / 255)
		}
	}
}
