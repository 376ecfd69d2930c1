package view

import (
	"proflens/engine/internal/query/frames"
	"proflens/engine/internal/query/names"
	"proflens/engine/internal/query/tags"
	"proflens/engine/internal/store/index"
	"proflens/engine/internal/support/memo"
	"proflens/model"
)

// A Source is an index with the tables that views derive from it, each computed
// once when first wanted. It is safe for concurrent use.
type Source struct {
	Index *index.Index

	names   memo.Cache[naming, names.Table]
	files   memo.Cache[bool, names.Table] // by whether they are cleaned
	frames  memo.Cache[framing, frames.Table]
	layouts memo.Cache[framing, layout]
	simples memo.Cache[framing, *simples]
	drops   memo.Cache[model.Demangle, *drops]
	tags    memo.Cache[string, *tags.Table]
	matches memo.Cache[matching, *matches]
}

type naming struct {
	demangle model.Demangle
	short    bool
}

type framing struct {
	naming
	frames.Grain
}

// NewSource wraps an index.
func NewSource(x *index.Index) *Source {
	s := &Source{Index: x}
	s.names.Size, s.files.Size, s.drops.Size, s.tags.Size, s.matches.Size = 4, 2, 2, 2, 32
	s.frames.Size, s.layouts.Size, s.simples.Size = 3, 2, 3
	return s
}

// DefaultNames returns each function's name under the default query.
func (s *Source) DefaultNames() (names.Table, error) {
	return s.functionNames(naming{demangle: model.DemangleDefault})
}

// SetDefaultNames supplies what DefaultNames returned for the same index before.
func (s *Source) SetDefaultNames(t names.Table) {
	_, _ = s.names.Get(naming{demangle: model.DemangleDefault}, func() (names.Table, error) { return t, nil })
}

func (s *Source) functionNames(n naming) (names.Table, error) {
	return s.names.Get(n, func() (names.Table, error) {
		if !n.short {
			return names.Functions(s.Index, n.demangle)
		}
		long, err := s.functionNames(naming{demangle: n.demangle})
		if err != nil {
			return names.Table{}, err
		}
		return long.Map(names.Short)
	})
}

func (s *Source) fileNames(clean bool) (names.Table, error) {
	return s.files.Get(clean, func() (names.Table, error) {
		if clean {
			return names.Files(s.Index).Map(frames.CleanFile)
		}
		return names.Files(s.Index), nil
	})
}

func (s *Source) frameTable(f framing) (frames.Table, error) {
	return s.frames.Get(f, func() (frames.Table, error) {
		functions, err := s.functionNames(f.naming)
		if err != nil {
			return frames.Table{}, err
		}
		files, err := s.fileNames(true)
		if err != nil {
			return frames.Table{}, err
		}
		return frames.New(s.Index, functions, files, f.Grain, standIns[:])
	})
}

// Tags returns the tags, with pools derived from threadKey.
func (s *Source) Tags(threadKey string) *tags.Table {
	t, _ := s.tags.Get(threadKey, func() (*tags.Table, error) { return tags.New(s.Index, threadKey), nil })
	return t
}
