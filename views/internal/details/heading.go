package details

import (
	"cmp"
	"image"
	"path"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/caption"
	"proflens/internal/describe"
	"proflens/internal/plain"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/details/listing"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

const headingLine = 19

// A heading names the function and gives its figures. Its height is fixed, so
// that the lists below hold still from one function to the next.
type heading struct {
	widget.BaseWidget
	host    *panel.Host
	details model.Details
	scale   describe.Scale
	raster  *canvas.Raster
	sheet   ink.Sheet
}

func newHeading(host *panel.Host) *heading {
	h := &heading{host: host}
	h.raster = canvas.NewRaster(h.draw)
	h.raster.ScaleMode = canvas.ImageScalePixels
	h.ExtendBaseWidget(h)
	return h
}

func (h *heading) show(d model.Details, scale describe.Scale) {
	h.details, h.scale = d, scale
	h.Refresh()
}

// names returns the longest ending of the name that fits, and a line for what is left and where it lives.
func (h *heading) names(t ink.Type, room float32) (title, below string) {
	d := h.details
	name := plain.Text(d.Function)
	for _, title = range caption.Labels(name) {
		if t.Width(title) <= room {
			break
		}
	}
	var parts []string
	if d.OtherName != "" {
		parts = append(parts, plain.Text(describe.RenamedAs(d.Cost, d.OtherName)))
	}
	if title != name {
		parts = append(parts, strings.TrimRight(strings.TrimSuffix(name, strings.TrimPrefix(title, "…")), ":./"))
	}
	if where := cmp.Or(d.Binary, d.File); where != "" {
		parts = append(parts, plain.Text(path.Base(where)))
	}
	if d.Calls > 0 {
		parts = append(parts, units.Counted(d.Calls, "call"))
	}
	if !listing.HasLines(d.Lines) && !h.host.State().Query.Granularity.IsGroup() {
		parts = append(parts, "no source lines recorded")
	}
	return title, strings.Join(parts, " · ")
}

// figures returns the text after a label such as "Cum", and the share, or in a comparison the phrase for the change.
func (h *heading) figures(base, value int64, phrase string) (text, change string) {
	d := h.details
	unit := d.Type.Unit
	if !d.Compared {
		return units.Format(value, unit), units.Percent(units.Share(value, d.Total))
	}
	text = units.Format(base, unit) + " → " + units.Format(value, unit)
	if d.OtherName != "" {
		return text, describe.Renamed
	}
	return text, phrase
}

func (h *heading) draw(width, height int) image.Image {
	colors, d := look.Colors(), h.details
	h.sheet.Reset(width, height, h.Size(), colors.Surface)
	right := h.Size().Width - look.Gap
	write := func(text string, x float32, line int, t ink.Type) float32 {
		return h.sheet.Text(text, x, 5+(float32(line)+0.5)*headingLine, right-x, t)
	}
	bold := ink.Type{Size: look.TextSize + 0.5, Style: fyne.TextStyle{Bold: true}, Color: colors.Text}
	muted := ink.Type{Size: look.TextSize - 1, Color: colors.Muted}
	title, below := h.names(bold, right-look.Gap)
	write(title, look.Gap, 0, bold)
	write(below, look.Gap, 1, muted)
	for i, row := range []struct {
		label       string
		base, value int64
		phrase      string
	}{
		{"Flat", d.BaseFlat, d.Flat, h.scale.FlatPhrase(d.Cost, d.Type.Unit)},
		{"Cum", d.BaseCum, d.Cum, h.scale.Phrase(d.BaseCum, d.Cum, d.Type.Unit)},
	} {
		text, more := h.figures(row.base, row.value, row.phrase)
		if (ink.Type{Size: look.TextSize}).Width(text+more) > right-44-look.Gap {
			text = units.Shortened(text)[0] // so that the change has room too
		}
		write(row.label, look.Gap, 2+i, muted)
		end := write(text, 44, 2+i, ink.Type{Size: look.TextSize, Color: colors.Text, Figure: true})
		write(more, max(end+look.Gap, 116), 2+i, ink.Type{Size: look.TextSize, Color: colors.Muted, Figure: true})
	}
	return h.sheet.Release()
}

// MouseIn implements desktop.Hoverable.
func (h *heading) MouseIn(e *desktop.MouseEvent) { h.MouseMoved(e) }

// MouseMoved implements desktop.Hoverable.
func (h *heading) MouseMoved(e *desktop.MouseEvent) {
	d := h.details
	lines := caption.Figures(model.Node{Cost: d.Cost}, d.Header, h.scale) // whole, where the heading shortens them
	h.host.Tip.Show(e.AbsolutePosition, d.Function, append(lines, d.File, d.Binary)...)
}

// MouseOut implements desktop.Hoverable.
func (h *heading) MouseOut() { h.host.Tip.Hide() }

// TappedSecondary implements fyne.SecondaryTappable.
func (h *heading) TappedSecondary(e *fyne.PointEvent) {
	h.host.ShowMenu(h, h.host.FunctionMenu(h.details.Function), e.AbsolutePosition)
}

// CreateRenderer implements fyne.Widget.
func (h *heading) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(h.raster) }

// MinSize implements fyne.Widget.
func (*heading) MinSize() fyne.Size { return fyne.NewSize(120, 4*headingLine+10) }
