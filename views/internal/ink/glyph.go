package ink

import (
	"bytes"
	"image"
	"io"
	"log"
	"math"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/language"
	"golang.org/x/image/vector"
)

// phases is how many positions within a pixel a glyph is drawn for. With one, spacing is visibly uneven.
const phases = 4

type glyph struct {
	face    *font.Face
	id      font.GID
	scale   float32
	advance float32
	masks   [phases]*image.Alpha
}

var faces = map[fyne.TextStyle]*font.Face{}

var systemFonts = sync.OnceValue(func() *fontscan.FontMap {
	fonts := fontscan.NewFontMap(log.New(io.Discard, "", 0))
	_ = fonts.UseSystemFonts("") // without them, other scripts show as boxes
	fonts.SetQuery(fontscan.Query{Families: []string{fontscan.SansSerif}})
	return fonts
})

func themeFace(style fyne.TextStyle) *font.Face {
	if faces[style] == nil {
		face, err := font.ParseTTF(bytes.NewReader(theme.DefaultTheme().Font(style).Content()))
		if err != nil {
			panic(err) // the fonts are built in
		}
		faces[style] = face
	}
	return faces[style]
}

func newGlyph(r rune, style fyne.TextStyle, size float32) *glyph {
	face := themeFace(style)
	id, ok := face.NominalGlyph(r)
	if !ok {
		systemFonts().SetScript(language.LookupScript(r))
		if other := systemFonts().ResolveFace(r); other != nil {
			face = other
			id, _ = face.NominalGlyph(r)
		}
	}
	scale := size / float32(face.Upem())
	return &glyph{face: face, id: id, scale: scale, advance: face.HorizontalAdvance(id) * scale}
}

// mask returns the glyph's coverage around its origin.
func (g *glyph) mask(phase int) *image.Alpha {
	if g.masks[phase] == nil {
		g.masks[phase] = g.render(float32(phase) / phases)
	}
	return g.masks[phase]
}

func (g *glyph) render(shift float32) *image.Alpha {
	outline, _ := g.face.GlyphData(g.id).(font.GlyphOutline)
	var bounds image.Rectangle
	for _, segment := range outline.Segments {
		for _, p := range segment.ArgsSlice() {
			x, y := int(math.Floor(float64(p.X*g.scale+shift))), int(math.Floor(float64(-p.Y*g.scale)))
			bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	mask := image.NewAlpha(bounds)
	if bounds.Empty() {
		return mask
	}
	path := vector.NewRasterizer(bounds.Dx(), bounds.Dy())
	for _, segment := range outline.Segments {
		var x, y [3]float32
		for i, p := range segment.ArgsSlice() {
			x[i], y[i] = p.X*g.scale+shift-float32(bounds.Min.X), -p.Y*g.scale-float32(bounds.Min.Y)
		}
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			path.ClosePath()
			path.MoveTo(x[0], y[0])
		case opentype.SegmentOpLineTo:
			path.LineTo(x[0], y[0])
		case opentype.SegmentOpQuadTo:
			path.QuadTo(x[0], y[0], x[1], y[1])
		case opentype.SegmentOpCubeTo:
			path.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
	}
	path.ClosePath()
	path.Draw(mask, bounds, image.Opaque, image.Point{})
	return mask
}
