package source

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"proflens/engine/internal/report/source/code"
	"proflens/engine/internal/report/source/git"
)

const (
	// maxNeighbours limits the files that are read from the disk, and maxDefining those that are then looked up in git.
	maxNeighbours, maxDefining = 500, 8
)

// A checkout is a repository's files as they are today. It keeps those that it has read, since many functions have the same neighbours.
type checkout struct {
	folder string
	paths  []string
	texts  map[string]code.Text
}

func (l *Lister) checkoutOf(ctx context.Context, r git.Repository) *checkout {
	if l.checkouts == nil {
		l.checkouts = map[git.Repository]*checkout{}
	}
	if l.checkouts[r] == nil {
		l.checkouts[r] = &checkout{string(r), r.Paths(ctx), map[string]code.Text{}}
	}
	return l.checkouts[r]
}

func (c *checkout) text(file string) code.Text {
	if _, isRead := c.texts[file]; !isRead {
		c.texts[file] = textOf(file, Find(filepath.Join(c.folder, file), Places{Near: c.folder}).Lines)
	}
	return c.texts[file]
}

// Neighbours returns the changed files among those in the folder of a pair's file and those that it imports.
// Only a file whose text of today is wanted is looked up in git.
func (l *Lister) Neighbours(ctx context.Context, p Pair, wanted func(code.Text) bool) (pairs []Pair, err error) {
	if p.Base.repository == "" || p.New.repository == "" {
		return nil, nil
	}
	today, imported, read := l.checkoutOf(ctx, p.New.repository), p.New.Text().Imported(), 0
	for _, file := range today.paths {
		stem, folder := strings.TrimSuffix(path.Base(file), path.Ext(file)), path.Dir(file)
		isNear := folder == path.Dir(p.New.InRepository) || imported[stem] || imported[path.Base(folder)]
		if !isNear || file == p.New.InRepository || strings.HasSuffix(file, "_test.go") || !CanBeSource(file) {
			continue
		}
		if read++; read > maxNeighbours || len(pairs) == maxDefining {
			break
		}
		if !wanted(today.text(file)) {
			continue
		}
		other, err := l.Pair(ctx, "", filepath.Join(string(p.Base.repository), file), filepath.Join(today.folder, file), nil)
		if err != nil {
			return nil, err
		}
		pairs = append(pairs, other)
	}
	return slices.DeleteFunc(pairs, func(other Pair) bool { return !other.Known() || other.Changed == "" }), nil
}
