package disassembly

import (
	"slices"

	"fyne.io/fyne/v2"

	"proflens/internal/describe"
	"proflens/internal/search"
)

// A place is an instruction of a function.
type place struct {
	function string
	address  uint64
}

// here returns the first instruction from the cursor on.
func (p *Panel) here() place {
	if at, ok := p.table.Current(); ok {
		for _, r := range p.rows[at:] {
			if r.Kind == describe.InstructionRow {
				return place{p.report.Function, r.Address}
			}
		}
	}
	return place{}
}

// goTo reports whether the place is among the rows.
func (p *Panel) goTo(to place) bool {
	at := slices.IndexFunc(p.rows, func(r describe.CodeRow) bool { return r.Kind == describe.InstructionRow && r.Address == to.address })
	found := at >= 0 && to.function == p.report.Function
	if found {
		p.table.reveal(at)
	}
	return found
}

// goToHottest goes on to the next hottest from an instruction that it has led to.
func (p *Panel) goToHottest() {
	order := describe.Hottest(p.rows)
	if len(order) == 0 {
		return
	}
	rank := 0
	if at, ok := p.table.Current(); ok && at == p.table.lastHot {
		rank = (slices.Index(order, at) + 1) % len(order)
	}
	p.table.lastHot = order[rank]
	p.table.reveal(order[rank])
}

// StepMatch implements panel.Stepper. Without a search it steps through the instructions that have a cost.
func (p *Panel) StepMatch(by int) {
	text := p.host.State().Search
	matches := search.Text(text)
	at, _ := p.table.Current()
	for range p.rows {
		at = (at + by + len(p.rows)) % len(p.rows)
		if r := p.rows[at]; text == "" && r.Cum != 0 || text != "" && matches(r.Text) {
			p.table.reveal(at)
			return
		}
	}
}

func (p *Panel) followCurrent() {
	if at, ok := p.table.Current(); ok && !p.body.Covered() {
		p.follow(at)
	}
}

func (p *Panel) follow(at int) {
	switch r := p.rows[at]; {
	case r.Kind == describe.SourceRow:
		p.edit(at)
	case r.Jump.To > 0:
		p.trail = append(p.trail, place{p.report.Function, r.Address})
		p.table.reveal(r.Jump.To)
	case r.Callee != "":
		p.trail = append(p.trail, place{p.report.Function, r.Address})
		p.host.Select(r.Callee)
	}
}

func (p *Panel) goBack() {
	if len(p.trail) == 0 {
		return
	}
	last := p.trail[len(p.trail)-1]
	p.trail = p.trail[:len(p.trail)-1]
	if last.function != p.host.State().Selected {
		p.wanted = last
		p.host.Select(last.function)
	} else {
		p.goTo(last)
	}
}

func (p *Panel) editCurrent() {
	if at, ok := p.table.Current(); ok {
		p.edit(at)
	}
}

func (p *Panel) edit(at int) {
	if line := p.rows[at].Line; line.Line > 0 {
		p.host.EditLine(line.Function, line.File, line.Line)
	} else {
		p.host.Status("The binary has no line for this row")
	}
}

func (p *Panel) menu(at int) *fyne.Menu {
	r := p.rows[at]
	menu := fyne.NewMenu("", &fyne.MenuItem{Label: "Open this line in the editor", Disabled: r.Line.Line == 0, Action: func() { p.edit(at) }})
	add := func(when bool, label string, do func()) {
		if when {
			menu.Items = append(menu.Items, fyne.NewMenuItem(label, do))
		}
	}
	add(r.Jump.To > 0, "Follow the jump (Enter)", func() { p.follow(at) })
	add(r.Callee != "", "Select the called function (Enter)", func() { p.follow(at) })
	add(r.Line.Function != "" && r.Line.Function != p.report.Function, "Select the function of this line", func() { p.host.Select(r.Line.Function) })
	return menu
}

func (p *Panel) typedRune(r rune) (used bool) {
	switch r {
	case 'h':
		p.goToHottest()
	case 'b':
		p.showBase(!p.showsBase())
	default:
		return false
	}
	return true
}
