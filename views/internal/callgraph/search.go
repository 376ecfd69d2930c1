package callgraph

import (
	"context"
	"fmt"
	"slices"

	"proflens/internal/background"
	"proflens/internal/search"
	"proflens/model"
	"proflens/views/internal/panel"
)

// matching returns the nodes that a search text matches, heaviest first.
func matching(g model.Graph, text string) (nodes []int) {
	matches := search.Text(text)
	for i, n := range g.Nodes {
		if text != "" && matches(n.Name) {
			nodes = append(nodes, i)
		}
	}
	return nodes
}

func (p *Panel) searchSummary() string {
	m := p.board.marks
	switch at := slices.Index(m.matches, m.current); {
	case !m.searched:
		return ""
	case len(m.matches) == 0 && p.board.graph.MoreNodes > 0:
		return "No node matches · Enter searches the other functions"
	case len(m.matches) == 0:
		return "No match"
	case len(m.matches) == 1:
		return "1 node matches"
	case at >= 0:
		return fmt.Sprintf("%d of %d matches", at+1, len(m.matches))
	}
	return fmt.Sprintf("%d nodes match", len(m.matches))
}

// StepMatch implements panel.Stepper.
func (p *Panel) StepMatch(by int) {
	m := p.board.marks
	count, at := len(m.matches), slices.Index(m.matches, m.current)
	switch {
	case !m.searched:
	case count == 0:
		p.addMatch()
	case at < 0:
		p.goTo(m.matches[0])
	default:
		p.goTo(m.matches[(at+by+count)%count])
	}
}

// addMatch adds the heaviest match among the functions that the graph leaves out.
func (p *Panel) addMatch() {
	reporter, s := p.host.Reporter(), p.host.State()
	background.Run(p.searches, func(ctx context.Context) (string, error) {
		frames, err := panel.Frames(ctx, reporter, s.Query)
		matches := search.Text(s.Search)
		if i := slices.IndexFunc(frames, func(f model.Frame) bool { return matches(f.Name) }); i >= 0 {
			return frames[i].Name, nil
		}
		return "", err
	}, func(name string, err error) {
		switch {
		case err != nil:
			p.host.Status(err.Error())
		case name == "":
			p.host.Status("No function matches “" + s.Search + "”")
		default:
			p.Reveal(name)
		}
	})
}
