// Package stacks holds what the flame graph and the tree share: finding nodes, and telling of them.
package stacks

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"proflens/internal/caption"
	"proflens/model"
	"proflens/views/internal/panel"
)

// Counterpart returns the node of tree with the same path of names as a node of
// old, which may be nil. Without such a node it returns the root.
func Counterpart(ctx context.Context, old panel.Tree, id model.NodeID, tree panel.Tree) (model.Node, error) {
	at := tree.Node(0)
	if old == nil {
		return at, nil
	}
	for _, step := range old.Path(id)[1:] {
		children, err := tree.Children(ctx, at.ID)
		i := slices.IndexFunc(children, func(n model.Node) bool { return n.Name == step.Name })
		if i < 0 {
			return tree.Node(0), err
		}
		at = children[i]
	}
	return at, nil
}

// Figures returns the lines of a node's tooltip.
func Figures(n model.Node, h model.Header, scale panel.Scale) []string {
	lines := caption.Figures(n, h)
	if h.Compared && scale.Base != scale.New {
		lines = append(lines, string(scale.Mode)+": "+scale.FormatChange(n.BaseCum, n.Cum, h.Type.Unit)+" ("+scale.FormatRatio(n.BaseCum, n.Cum)+")")
	}
	if n.File != n.Name {
		lines = append(lines, n.File)
	}
	return lines
}

// CopyPathItem returns a menu item that copies the names from the root to a node, one a line.
func CopyPathItem(host *panel.Host, tree panel.Tree, n model.Node) *fyne.MenuItem {
	return fyne.NewMenuItem("Copy stack", func() {
		var text strings.Builder
		for _, step := range tree.Path(n.ID)[1:] {
			text.WriteString(caption.Name(step) + "\n")
		}
		host.Copy(text.String())
	})
}
