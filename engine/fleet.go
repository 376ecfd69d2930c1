package engine

import (
	"bytes"
	"context"

	"proflens/engine/internal/load/fetch"
	"proflens/engine/internal/load/fleet"
	"proflens/model"
)

// A Fleet is a store of many processes' profiles: a Parca or Pyroscope server.
// It lists what there is to ask for. Fetch loads the Address of a query.
type Fleet struct {
	name   string
	client *fetch.Client
	store  *fleet.Store
}

// NewFleet reads an address such as parca+https://HOST, which may hold a query. It sends nothing yet.
// The options' Timeout bounds each call.
func NewFleet(url string, options FetchOptions) (*Fleet, error) {
	a, client, err := options.connect(url)
	if err != nil {
		return nil, err
	}
	store, err := fleet.New(a, client)
	if err != nil {
		return nil, named(a.Name(), err)
	}
	return &Fleet{a.Name(), client, store}, nil
}

// Query returns what the address asked for. Where that says nothing, it has no Type, and the last 15 minutes.
func (f *Fleet) Query() model.FleetQuery { return f.store.Query }

// Address returns what Fetch takes for a query. It holds any password that the fleet's address does.
func (f *Fleet) Address(q model.FleetQuery) string { return f.store.Address(q) }

// Types lists the kinds of profile in the span of a query.
func (f *Fleet) Types(ctx context.Context, q model.FleetQuery) ([]string, error) {
	return ask(ctx, f.name, f.client, func(ctx context.Context) ([]string, error) { return f.store.Types(ctx, q) })
}

// Labels lists the labels of the profiles that a query picks.
func (f *Fleet) Labels(ctx context.Context, q model.FleetQuery) ([]string, error) {
	return ask(ctx, f.name, f.client, func(ctx context.Context) ([]string, error) { return f.store.Labels(ctx, q) })
}

// Values lists a label's values among those profiles. Parca goes by the query's type and span alone.
func (f *Fleet) Values(ctx context.Context, q model.FleetQuery, label string) ([]string, error) {
	return ask(ctx, f.name, f.client, func(ctx context.Context) ([]string, error) { return f.store.Values(ctx, q, label) })
}

// Steps divides the span of a query into the points of its trend: at most about 100, of a round width.
// For costs they are all whole, and so may reach beyond the query. It asks the server nothing.
func (f *Fleet) Steps(q model.FleetQuery) []model.FleetQuery { return f.store.Steps(q) }

// Trend returns the total at each of the Steps, in one layer for each value of a label if one is given.
// A step without data is a gap. The server knows no functions over time, so there are no rows or findings.
func (f *Fleet) Trend(ctx context.Context, q model.FleetQuery, options model.TrendOptions) (model.Trend, error) {
	return ask(ctx, f.name, f.client, func(ctx context.Context) (model.Trend, error) { return f.store.Trend(ctx, q, options) })
}

func fetchMerged(ctx context.Context, url string, options FetchOptions) (*Profile, error) {
	f, err := NewFleet(url, options)
	if err != nil {
		return nil, err
	}
	merged, err := ask(ctx, f.name, f.client, func(ctx context.Context) (fleet.Merged, error) { return f.store.Merge(ctx, f.Query()) })
	if err != nil {
		return nil, err
	}
	p, err := Read(ctx, merged.Name, bytes.NewReader(merged.Data), options.Options)
	if err != nil {
		return nil, err
	}
	p.info.Path, p.info.Warnings = f.Address(f.Query()), append(merged.Warnings, p.info.Warnings...)
	return p, nil
}
