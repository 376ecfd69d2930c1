package fleet

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/google/pprof/profile"

	"proflens/internal/address"
	"proflens/internal/units"
	"proflens/model"
)

// Merged is what a store holds for a query, as one profile.
type Merged struct {
	// Name is for titles. It tells the sides of a comparison apart.
	Name string
	// Data is uncompressed pprof.
	Data     []byte
	Warnings []string
}

// Merge has the store merge what a query picks, and mends what stores get wrong: the time, the duration, and sums of snapshots.
func (s *Store) Merge(ctx context.Context, q model.FleetQuery) (Merged, error) {
	if err := s.check(ctx, q); err != nil {
		return Merged{}, err
	}
	data, err := s.dialect.merge(ctx, q)
	if err != nil {
		return Merged{}, err
	}
	p, err := s.parse(data)
	if err != nil {
		return Merged{}, err
	}
	if len(p.Sample) == 0 {
		return Merged{}, s.explainNothing(ctx, q)
	}
	m := Merged{Name: name(q), Warnings: s.warnOfCuts(p)}
	earliest, err := s.dialect.earliest(ctx, q)
	if err != nil {
		return Merged{}, err
	}
	if earliest.After(q.From) && earliest.Before(q.To) {
		q.From = earliest
		m.Warnings = append(m.Warnings, fmt.Sprintf("The server gave nothing from before %s, so the profile starts there. %s", stamp(earliest), clipping))
	}
	p.TimeNanos, p.DurationNanos = q.From.UnixNano(), q.To.Sub(q.From).Nanoseconds()
	p.Comments = append(p.Comments, fmt.Sprintf("%s from %s to %s, merged by %s", q.Selector(), stamp(q.From), stamp(q.To), s.address.Store))
	if s.dialect.isSnapshot(q.Type) {
		p.DurationNanos = 0 // a state has no rate
		warning, err := s.average(ctx, q, p)
		if err != nil {
			return Merged{}, err
		}
		p.Comments, m.Warnings = append(p.Comments, warning), append(m.Warnings, warning)
	} else {
		p.Comments = append(p.Comments, "The figures are the sum of all the processes that the query picks")
	}
	var encoded bytes.Buffer
	err = p.WriteUncompressed(&encoded)
	m.Data = encoded.Bytes()
	return m, err
}

const clipping = "Unless it is set up otherwise, Pyroscope clips a query to the last 7 days"

func name(q model.FleetQuery) string {
	return q.Title() + ", for " + units.Format(q.To.Sub(q.From).Nanoseconds(), "nanoseconds")
}

func (s *Store) parse(data []byte) (*profile.Profile, error) {
	if len(data) == 0 {
		return &profile.Profile{}, nil
	}
	p, err := profile.ParseUncompressed(data)
	if err == nil && len(p.Sample) > 0 {
		err = p.CheckValid()
	}
	if err != nil {
		return nil, fmt.Errorf("the answer is not a profile from a %s server: %w", s.address.Store, err)
	}
	return p, nil
}

// explainNothing gives the likeliest reason for an empty answer.
func (s *Store) explainNothing(ctx context.Context, q model.FleetQuery) error {
	nothing := fmt.Sprintf("the server has no profiles for %s from %s to %s", q.Selector(), stamp(q.From), stamp(q.To))
	if s.address.Store == address.Pyroscope && time.Since(q.From) > lookback {
		return fmt.Errorf("%s. %s", nothing, clipping)
	}
	if ids, err := sorted(s.dialect.types(ctx, q)); err == nil && !slices.Contains(ids, q.Type) {
		return fmt.Errorf("%s; %s", nothing, offer(ids))
	}
	return fmt.Errorf("%s; check the labels and the times", nothing)
}

// warnOfCuts finds the stacks that Pyroscope has cut to keep to a limit on nodes. It ends them in a frame "other".
func (s *Store) warnOfCuts(p *profile.Profile) []string {
	var cut, total int64
	for _, sample := range p.Sample {
		total += sample.Value[0]
		if len(sample.Location) == 0 || len(sample.Location[0].Line) == 0 {
			continue
		}
		if leaf := sample.Location[0].Line[0].Function; leaf.Name == "other" && leaf.Filename == "" {
			cut += sample.Value[0]
		}
	}
	if cut == 0 || s.address.Store != address.Pyroscope {
		return nil
	}
	return []string{fmt.Sprintf(`The server cut the stacks of %s of the total short; they end in "other"`, units.Percent(units.Share(cut, total)))}
}

// average turns the sum of several snapshots into their mean, and says so.
func (s *Store) average(ctx context.Context, q model.FleetQuery, p *profile.Profile) (warning string, err error) {
	c, err := s.dialect.snapshots(ctx, q, "", s.stepFor(q, 10))
	if err != nil {
		return "", err
	}
	var total float64
	for _, sample := range p.Sample {
		total += float64(sample.Value[0])
	}
	count := s.dialect.countSnapshots(c.snapshots, total)
	if count == 0 {
		return "The server has added up the snapshots in this span and does not say how many they are, so the figures may be too large", nil
	}
	divide(p, max(count, 1))
	return c.describe(count), nil
}

// divide carries what rounding loses over to the next sample, so that many small values do not all vanish.
func divide(p *profile.Profile, by float64) {
	for column := range p.SampleType {
		var sum, given int64
		for _, sample := range p.Sample {
			sum += sample.Value[column]
			sample.Value[column] = int64(math.Round(float64(sum)/by)) - given
			given += sample.Value[column]
		}
	}
}
