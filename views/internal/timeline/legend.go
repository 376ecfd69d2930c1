package timeline

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"proflens/internal/describe"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

// A legend names the statuses in the lanes. Each is a button that keeps only its status, in all panels.
type legend struct {
	host    *panel.Host
	content *fyne.Container
	row     *fyne.Container
	buttons map[model.Status]*control.Button
}

func newLegend(host *panel.Host) *legend {
	l := &legend{host: host, buttons: map[model.Status]*control.Button{}}
	objects := []fyne.CanvasObject{control.NewLabel("Lanes show wall time: ", look.Muted)}
	for _, status := range model.Statuses {
		b := control.NewButton(host, string(status), "", func() { l.toggle(status) })
		b.Icon, b.TrueColor = swatch(status), true
		l.buttons[status], objects = b, append(objects, b)
	}
	l.row = container.New(legendLayout{}, objects...)
	l.content = control.Toolbar(l.row, l.row)
	l.content.Hide()
	return l
}

// legendLayout sets a title and the entries side by side. The title gives way where room is short.
type legendLayout struct{}

func (legendLayout) MinSize(objects []fyne.CanvasObject) fyne.Size {
	size := fyne.NewSize(0, control.Height)
	for _, entry := range objects[1:] {
		if entry.Visible() {
			size.Width += entry.MinSize().Width
		}
	}
	return size
}

func (l legendLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	title := objects[0]
	if l.MinSize(objects).Width+title.MinSize().Width > size.Width {
		title.Hide()
	} else if !title.Visible() {
		title.Show()
	}
	var x float32
	for _, o := range objects {
		if o.Visible() {
			o.Move(fyne.NewPos(x, 0))
			o.Resize(fyne.NewSize(o.MinSize().Width, size.Height))
			x += o.MinSize().Width
		}
	}
}

func statusFilter(s model.Status) model.Filter {
	return model.KeepTag(model.StatusKey, string(s))
}

// show lists the statuses that the lanes have, and one that the query keeps.
func (l *legend) show(lanes model.Lanes) {
	for _, status := range model.Statuses {
		var total int64
		for _, lane := range lanes.List() {
			if lane.Depth == 0 {
				total += lane.ByStatus.Of(status)
			}
		}
		b, kept := l.buttons[status], slices.Contains(l.host.State().Query.Filters, statusFilter(status))
		action := "Click to keep only this, in all panels."
		if kept {
			action = "Click to show the other statuses again."
		}
		b.Tip = fmt.Sprintf("%s: %s in all lanes. %s", describe.StatusMeaning(status), units.Format(total, lanes.Header().Type.Unit), action)
		b.SetOn(kept)
		control.Reveal(l.row, b, kept || total != 0)
	}
}

// toggle also turns the other panels to wall time, since CPU time has no waits to keep.
func (l *legend) toggle(status model.Status) {
	q, filter := l.host.State().Query, statusFilter(status)
	if slices.Contains(q.Filters, filter) {
		l.host.SetQuery(q.Without(filter))
		return
	}
	for _, other := range model.Statuses {
		q = q.Without(statusFilter(other))
	}
	q.SampleType = model.WallType
	l.host.SetQuery(q.With(filter))
}

// A swatch is the icon of a status, in the colours of the theme.
type swatch model.Status

// Name implements fyne.Resource. Fyne keeps one picture for each name.
func (s swatch) Name() string { return fmt.Sprintf("status-%s-%t.svg", string(s), look.Colors().Dark) }

// Content implements fyne.Resource.
func (s swatch) Content() []byte {
	fill, edge := statusColor(model.Status(s)), look.Colors().Neutral
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">`+
		`<rect x="1.5" y="1.5" width="13" height="13" fill="#%02x%02x%02x" stroke="#%02x%02x%02x"/></svg>`,
		fill.R, fill.G, fill.B, edge.R, edge.G, edge.B)
}
