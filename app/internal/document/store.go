package document

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"proflens/engine"
	"proflens/internal/address"
	"proflens/model"
)

// A storeSeries is a query to a store, in steps of time.
type storeSeries struct {
	fleet   *engine.Fleet
	network Network
	query   model.FleetQuery
	steps   []model.FleetQuery
	labels  []string

	// byLabel has the last trend by each label, which tells when each value ran.
	mu      sync.Mutex
	byLabel map[string]model.Trend
}

func isStoreQuery(inputs []Input) bool { return len(inputs) == 1 && inputs[0].Kind == Store }

// Fleet returns the store that an input asks. Its query has the times that were loaded, never "now".
func (in Input) Fleet() (*engine.Fleet, error) {
	return engine.NewFleet(cmp.Or(in.resolved, in.Path), engine.FetchOptions{Headers: in.Headers, Timeout: in.Timeout})
}

func newStoreSeries(ctx context.Context, in Input) (*storeSeries, error) {
	fleet, err := in.Fleet()
	if err != nil {
		return nil, err
	}
	f := &storeSeries{fleet: fleet, network: in.Network, query: fleet.Query(), byLabel: map[string]model.Trend{}}
	f.steps = fleet.Steps(f.query)
	f.labels, _ = fleet.Labels(ctx, f.query) // they are only offered; the trend will say what is wrong with the server
	return f, ctx.Err()
}

func (f *storeSeries) input(q model.FleetQuery) Input {
	return Input{Kind: Store, Path: f.fleet.Address(q), Network: f.network}
}

func (f *storeSeries) over(span model.Span) model.FleetQuery {
	q := f.query
	q.From, q.To = f.steps[span.First].From, f.steps[span.End-1].To
	return q
}

func (f *storeSeries) locate(side []Input) model.Span {
	if !isStoreQuery(side) {
		return model.Span{}
	}
	other, err := side[0].Fleet()
	if err != nil || other.Query().Type != f.query.Type || other.Address(f.query) != f.fleet.Address(f.query) {
		return model.Span{}
	}
	var span model.Span
	for i, step := range f.steps {
		if !step.To.After(other.Query().From) {
			span.First = i + 1
		}
		if step.From.Before(other.Query().To) {
			span.End = i + 1
		}
	}
	if span.First >= span.End {
		return model.Span{}
	}
	return span
}

func (f *storeSeries) trend(ctx context.Context, q model.Query, options model.TrendOptions) (model.Trend, error) {
	t, err := f.fleet.Trend(ctx, f.query, options)
	if err != nil {
		return t, err
	}
	t.TagKeys = f.labels
	if len(q.Filters) > 0 {
		t.Notes = append(t.Notes, "The server's totals are of all samples, whatever the filters")
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.byLabel[options.By] = t
	return t, nil
}

// WithValue returns the side of a store's series that has one value of a label. Its span is
// that in which the value ran, so that two versions are not taken to have run equally long.
func (s *Series) WithValue(label, value string) []Input {
	f := s.store
	if f == nil {
		return nil
	}
	f.mu.Lock()
	layers := f.byLabel[label].Layers
	f.mu.Unlock()
	q := f.query
	if at := slices.IndexFunc(layers, func(l model.Layer) bool { return !l.Rest && l.Name == value }); at >= 0 {
		ran := nonZero(layers[at].Values)
		if ran.First > 0 {
			q.From = f.steps[ran.First].From
		}
		if 0 < ran.End && ran.End < len(f.steps) {
			q.To = f.steps[ran.End-1].To
		}
	}
	return []Input{f.input(q.With(label, value))}
}

// nonZero returns the span from the first value that is not 0 to the last.
func nonZero(values []int64) (span model.Span) {
	for i, value := range values {
		if value == 0 {
			continue
		}
		if span.End == 0 {
			span.First = i
		}
		span.End = i + 1
	}
	return span
}

// MayBeStored reports whether an operand is free of anything that looks like a secret.
func MayBeStored(operand string) bool {
	a, err := address.Parse(operand)
	if err != nil || a.Store == "" {
		return true
	}
	server, _, _ := strings.Cut(operand, "?")
	return strings.TrimRight(server, "/") == a.Server()
}
