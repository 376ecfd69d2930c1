// Package stacks holds what the flame graph and the tree share: finding nodes, and telling of them.
package stacks

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"proflens/internal/caption"
	"proflens/internal/describe"
	"proflens/internal/plain"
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
	return Bookmark{names: namesOf(b.tree.Path(b.id)[1:]...)}
}

// namesOf returns the names of all the frames that some nodes stand for.
func namesOf(nodes ...model.Node) (names []string) {
	for _, n := range nodes {
		for _, f := range n.Frames() {
			names = append(names, f.Name)
		}
	}
	return names
}

// Find returns the node with the same path of names, or the one that its end is folded into, or else the root.
func (b Bookmark) Find(ctx context.Context, tree model.Tree) (model.Node, error) {
	at := tree.Node(0)
	for rest := b.Detached().names; len(rest) > 0; rest = rest[min(len(at.Folded)+1, len(rest)):] {
		children, err := tree.Children(ctx, at.ID)
		i := slices.IndexFunc(children, func(n model.Node) bool {
			names := namesOf(n)
			shared := min(len(names), len(rest))
			return slices.Equal(names[:shared], rest[:shared])
		})
		if i < 0 {
			return tree.Node(0), err
		}
		at = children[i]
	}
	return at, nil
}

// Neighbour returns n's parent, or one of its children among near, that is of a function. Without one it returns the root.
func Neighbour(tree model.Tree, n model.Node, near []model.Node, function string) model.Node {
	if parent := tree.Node(n.Parent); parent.Holds(function) {
		return parent
	}
	if i := slices.IndexFunc(near, func(m model.Node) bool { return m.Parent == n.ID && m.Holds(function) }); i >= 0 {
		return near[i]
	}
	return tree.Node(0)
}

// Figures returns the lines of a node's tooltip.
func Figures(n model.Node, h model.Header, scale describe.Scale) []string {
	return append(caption.Figures(n, h, scale), About(n)...)
}

// About returns the lines of a tooltip that follow the figures.
func About(n model.Node) []string {
	lines := caption.Origin(n)
	if n.File != n.Name {
		lines = append(lines, n.File)
	}
	return append(lines, caption.Folded(n)...)
}

// CopyPathItem returns a menu item that copies the names from the root to a node, one a line.
func CopyPathItem(host *panel.Host, tree model.Tree, n model.Node) *fyne.MenuItem {
	return fyne.NewMenuItem("Copy stack", func() {
		var text strings.Builder
		for _, name := range namesOf(tree.Path(n.ID)[1:]...) {
			text.WriteString(plain.Text(name) + "\n")
		}
		host.Copy(text.String())
	})
}
