package engine

import (
	"context"
	"slices"
	"weak"

	"proflens/engine/internal/load/merge"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/store/index"
	"proflens/engine/internal/support/parallel"
	"proflens/internal/memo"
)

// A Collection holds the stacks, names and labels of many profiles once, so that the files
// of a merge, the runs of a side or the points of a series take little more memory than their sum.
// The zero Collection is empty. It can grow while its members are in use, and goes with the last of them.
type Collection struct {
	shared   merge.Collection
	catalogs memo.Cache[*index.Index, *view.Catalog]
}

// A member is a profile's place in a collection.
type member struct {
	collection *Collection
	costs      *merge.Member
	// unpacked lasts only while a report or its result has a use for it.
	unpacked weak.Pointer[view.Catalog]
}

// Add returns a member: a profile with p's Info and figures that keeps only its own costs and
// times, so that p can be dropped. It serves wherever a profile does, but has lost the pristine
// bytes, cannot be baked, and takes no more symbols. As in a merge, a binary lies at the
// address at which it was first added.
func (c *Collection) Add(ctx context.Context, p *Profile) (*Profile, error) {
	costs, err := withCatalogs(ctx, []*Profile{p}, func(catalogs []*view.Catalog) (*merge.Member, error) {
		return c.shared.Add(ctx, catalogs[0].Index)
	})
	if err != nil {
		return nil, named(p.info.Name, err)
	}
	info := p.info
	info.Memory = costs.Memory()
	return &Profile{info: info, kind: p.kind, member: &member{collection: c, costs: costs}}, nil
}

// Memory returns about how many bytes the collection and all that were ever added to it take.
// Costs that wait in a temporary file are counted too.
func (c *Collection) Memory() int64 { return c.shared.Memory() }

// catalog returns the tables that serve all members so far.
func (c *Collection) catalog(ctx context.Context) (*view.Catalog, error) {
	x, err := c.shared.Index(ctx)
	if err != nil {
		return nil, err
	}
	return c.catalogs.Quick(x, func() *view.Catalog { return view.NewCatalog(x) }), nil
}

func (p *Profile) isMember() bool { return p.member != nil }

// catalog needs the profile's lock.
func (m *member) catalog(ctx context.Context) (*view.Catalog, error) {
	if unpacked := m.unpacked.Value(); unpacked != nil {
		return unpacked, nil
	}
	shared, err := m.collection.catalog(ctx)
	if err != nil {
		return nil, err
	}
	x, err := m.costs.Unpack(shared.Index)
	if err != nil {
		return nil, err
	}
	unpacked := shared.WithRows(x)
	m.unpacked = weak.Make(unpacked)
	return unpacked, nil
}

// collected returns the one collection that has the profiles, or else a new one of them.
func collected(ctx context.Context, profiles []*Profile) (*Collection, []*merge.Member, error) {
	apart := slices.ContainsFunc(profiles, func(p *Profile) bool {
		return !p.isMember() || p.member.collection != profiles[0].member.collection
	})
	c, members := &Collection{}, make([]*merge.Member, len(profiles))
	for i, p := range profiles {
		if apart {
			var err error
			p, err = c.Add(ctx, p)
			if err != nil {
				return nil, nil, err
			}
		}
		c, members[i] = p.member.collection, p.member.costs
	}
	return c, members, nil
}

// eachShared runs work on a catalog of each profile, a few at a time and in any order. All have
// the same locations, label sets and names, so views of one query number their frames alike.
func eachShared(ctx context.Context, profiles []*Profile, work func(i int, c *view.Catalog) error) error {
	c, members, err := collected(ctx, profiles)
	if err != nil {
		return err
	}
	shared, err := c.catalog(ctx)
	if err != nil {
		return err
	}
	return parallel.Queue(ctx, len(members), func(i int) error {
		x, err := members[i].Unpack(shared.Index)
		if err != nil {
			return err
		}
		return work(i, shared.WithRows(x))
	})
}
