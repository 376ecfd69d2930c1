// Package fleet asks a store, Parca or Pyroscope, for the profiles of many processes. The store merges them.
package fleet

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"proflens/engine/internal/load/fetch"
	"proflens/internal/address"
	"proflens/model"
)

// mostBytes bounds an answer, before and after inflating.
const mostBytes = 1 << 30

// A dialect is how one kind of store is asked.
type dialect interface {
	types(ctx context.Context, q model.FleetQuery) ([]string, error)
	isSnapshot(typeID string) bool
	labels(ctx context.Context, q model.FleetQuery) ([]string, error)
	values(ctx context.Context, q model.FleetQuery, label string) ([]string, error)
	// costs adds up the totals in each step, for each value of a label if one is given. The span is whole steps.
	costs(ctx context.Context, q model.FleetQuery, by string, step time.Duration) ([]reading, error)
	// snapshots has at least one for each process and step that has any, split by a label if one is given.
	snapshots(ctx context.Context, q model.FleetQuery, by string, step time.Duration) (census, error)
	// leastStep is the narrowest step that holds as many of a client's profiles as the next one.
	leastStep(q model.FleetQuery) time.Duration
	// countSnapshots says how many snapshots a merge has added up, given their readings and the merge's total.
	countSnapshots(readings []reading, total float64) float64
	// merge returns pprof's protobuf, uncompressed.
	merge(ctx context.Context, q model.FleetQuery) ([]byte, error)
	// earliest returns the time from which the store has really answered a query.
	earliest(ctx context.Context, q model.FleetQuery) (time.Time, error)
}

// A reading is a total at a time: of one step's costs, or of one snapshot.
type reading struct {
	labels []label
	at     time.Time
	total  float64
	// count is how many snapshots this one stands for.
	count int
	// measured is what total is in, where the answer says.
	measured model.SampleType
}

type label struct{ Name, Value string }

// A Store is one server.
type Store struct {
	address address.Address
	dialect dialect
	// Query is what the address asks for. Its Type is empty if the address names only the server.
	Query model.FleetQuery
}

// New reads an address. It asks nothing yet.
func New(a address.Address, client *fetch.Client) (*Store, error) {
	q, err := parseQuery(a.URL.RawQuery, time.Now().UTC().Truncate(time.Second))
	if err != nil {
		return nil, err
	}
	s := &Store{address: a, Query: q}
	switch to := (server{client, a}); a.Store {
	case address.Parca:
		s.dialect = parca{to}
	case address.Pyroscope:
		s.dialect = pyroscope{to}
	default:
		return nil, errors.New("the address of a store starts with parca+ or pyroscope+, as in parca+https://HOST")
	}
	return s, nil
}

// Address returns the address of a query, with its times spelled out.
func (s *Store) Address(q model.FleetQuery) string {
	u := *s.address.URL
	u.RawQuery, u.Fragment = encodeQuery(q), ""
	if u.Path == "" {
		u.Path = "/"
	}
	return address.Address{Store: s.address.Store, URL: &u}.String()
}

// Types lists the kinds of profile in a query's span.
func (s *Store) Types(ctx context.Context, q model.FleetQuery) ([]string, error) {
	return sorted(s.dialect.types(ctx, q))
}

// Labels lists the labels of the profiles that a query picks, without the store's own.
func (s *Store) Labels(ctx context.Context, q model.FleetQuery) ([]string, error) {
	names, err := sorted(s.dialect.labels(ctx, q))
	return slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, "__") }), err
}

// Values lists the values of a label.
func (s *Store) Values(ctx context.Context, q model.FleetQuery, label string) ([]string, error) {
	return sorted(s.dialect.values(ctx, q, label))
}

func sorted(texts []string, err error) ([]string, error) {
	slices.Sort(texts)
	return slices.Compact(texts), err
}

// check refuses a query that no store can answer.
func (s *Store) check(ctx context.Context, q model.FleetQuery) error {
	if !q.From.Before(q.To) {
		return fmt.Errorf("from (%s) must come before to (%s)", stamp(q.From), stamp(q.To))
	}
	if q.Type != "" {
		return nil
	}
	ids, err := sorted(s.dialect.types(ctx, q))
	if err != nil {
		return err
	}
	return fmt.Errorf(`the address needs ?query=TYPE{label="value"}; %s`, offer(ids))
}

func offer(types []string) string {
	if len(types) == 0 {
		return "the server lists no types for that time"
	}
	return "the server has the types " + strings.Join(types, ", ")
}

// A server is where a dialect sends its requests.
type server struct {
	client  *fetch.Client
	address address.Address
}

// at returns the URL of a path under the address's own.
func (s server) at(path string, query url.Values) *url.URL {
	u := *s.address.URL
	u.Path, u.RawPath = strings.TrimSuffix(u.Path, "/")+path, ""
	u.RawQuery, u.Fragment = query.Encode(), ""
	return &u
}

// askJSON sends a request, and decodes the answer.
func askJSON[T any](ctx context.Context, s server, request fetch.Request) (answer T, err error) {
	data, err := s.client.Bytes(ctx, request, mostBytes)
	if err != nil {
		return answer, err
	}
	if json.Unmarshal(data, &answer) != nil {
		start := s.client.Conceal(string(data[:min(len(data), 4<<10)]))
		return answer, fmt.Errorf("the answer is not that of a %s server: %.80q", s.address.Store, start)
	}
	return answer, nil
}
