// Package stacks holds what the flame graph and the tree share: finding nodes, and telling of them.
package stacks

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"proflens/internal/caption"
	"proflens/internal/describe"
	"proflens/model"
	"proflens/views/internal/panel"
)

// A Bookmark finds a node again in another tree, by its path of names. The zero Bookmark finds the root.
type Bookmark struct {
	tree  model.Tree
	id    model.NodeID
	names []string
}

// Mark returns a bookmark on a node.
func Mark(tree model.Tree, id model.NodeID) Bookmark { return Bookmark{tree: tree, id: id} }

// Detached returns a bookmark that does not keep its profile in memory.
func (b Bookmark) Detached() Bookmark {
	if b.tree == nil {
		return b
	}
	var names []string
	for _, n := range b.tree.Path(b.id)[1:] {
		names = append(names, n.Name)
	}
	return Bookmark{names: names}
}

// Find returns the node with the same path of names, or else the root.
func (b Bookmark) Find(ctx context.Context, tree model.Tree) (model.Node, error) {
	at := tree.Node(0)
	for _, name := range b.Detached().names {
		children, err := tree.Children(ctx, at.ID)
		i := slices.IndexFunc(children, func(n model.Node) bool { return n.Name == name })
		if i < 0 {
			return tree.Node(0), err
		}
		at = children[i]
	}
	return at, nil
}

// Neighbour returns n's parent, or one of its children among near, that is of a function. Without one it returns the root.
func Neighbour(tree model.Tree, n model.Node, near []model.Node, function string) model.Node {
	if parent := tree.Node(n.Parent); parent.Function == function {
		return parent
	}
	if i := slices.IndexFunc(near, func(m model.Node) bool { return m.Parent == n.ID && m.Function == function }); i >= 0 {
		return near[i]
	}
	return tree.Node(0)
}

// Figures returns the lines of a node's tooltip.
func Figures(n model.Node, h model.Header, scale describe.Scale) []string {
	lines := caption.Figures(n, h, scale)
	if n.File != n.Name {
		lines = append(lines, n.File)
	}
	return lines
}

// CopyPathItem returns a menu item that copies the names from the root to a node, one a line.
func CopyPathItem(host *panel.Host, tree model.Tree, n model.Node) *fyne.MenuItem {
	return fyne.NewMenuItem("Copy stack", func() {
		var text strings.Builder
		for _, step := range tree.Path(n.ID)[1:] {
			text.WriteString(caption.Name(step) + "\n")
		}
		host.Copy(text.String())
	})
}
