package fleet

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"proflens/engine/internal/load/fetch"
	"proflens/model"
)

// parca speaks the REST form of Parca's QueryService.
type parca struct{ server }

const deltaMark = ":delta"

func (p parca) get(path string, query url.Values) fetch.Request {
	return fetch.Request{URL: p.at("/api/profiles/"+path, query)}
}

func span(q model.FleetQuery) url.Values {
	return url.Values{"start": {stamp(q.From)}, "end": {stamp(q.To)}}
}

func (p parca) types(ctx context.Context, q model.FleetQuery) ([]string, error) {
	answer, err := askJSON[struct {
		Types []struct {
			Name, SampleType, SampleUnit, PeriodType, PeriodUnit string
			Delta                                                bool
		}
	}](ctx, p.server, p.get("types", span(q)))
	var ids []string
	for _, t := range answer.Types {
		id := strings.Join([]string{t.Name, t.SampleType, t.SampleUnit, t.PeriodType, t.PeriodUnit}, ":")
		if t.Delta {
			id += deltaMark
		}
		ids = append(ids, id)
	}
	return ids, err
}

// isSnapshot also holds for a count since the process began, such as alloc_space: two of those overlap.
func (parca) isSnapshot(typeID string) bool { return !strings.HasSuffix(typeID, deltaMark) }

func matching(q model.FleetQuery) url.Values {
	query := span(q)
	if q.Type != "" {
		query.Set("profile_type", q.Type)
	}
	if q.Labels != "" {
		query.Set("match", q.Labels)
	}
	return query
}

func (p parca) labels(ctx context.Context, q model.FleetQuery) ([]string, error) {
	answer, err := askJSON[struct{ LabelNames []string }](ctx, p.server, p.get("labels", matching(q)))
	return answer.LabelNames, err
}

func (p parca) values(ctx context.Context, q model.FleetQuery, label string) ([]string, error) {
	answer, err := askJSON[struct{ LabelValues []string }](ctx, p.server, p.get("labels/"+label+"/values", matching(q)))
	return answer.LabelValues, err
}

func (p parca) costs(ctx context.Context, q model.FleetQuery, by string, step time.Duration) ([]reading, error) {
	query := span(q)
	query.Set("query", q.Selector())
	query.Set("step", fmt.Sprintf("%ds", step/time.Second))
	if by != "" {
		query.Set("sum_by", by)
	}
	answer, err := askJSON[struct {
		Series []struct {
			Labelset struct{ Labels []label }
			// SampleType can differ from the query's: Parca turns counts of samples into the time that they stand for.
			SampleType struct{ Type, Unit string }
			Samples    []struct {
				Timestamp time.Time
				Value     int64 `json:",string"`
				Count     int
			}
		}
	}](ctx, p.server, p.get("query_range", query))
	if fetch.Refused(err, http.StatusNotFound) {
		// Parca answers "no data" as it does a wrong path. Only one of the two has types.
		_, err = p.types(ctx, q)
	}
	var readings []reading
	for _, series := range answer.Series {
		measured := model.SampleType{Name: series.SampleType.Type, Unit: series.SampleType.Unit}
		for _, s := range series.Samples {
			readings = append(readings, reading{series.Labelset.Labels, s.Timestamp, float64(s.Value), s.Count, measured})
		}
	}
	return readings, err
}

// snapshots gets one snapshot for each series and step, with the number of all in that step.
func (p parca) snapshots(ctx context.Context, q model.FleetQuery, by string, step time.Duration) (census, error) {
	readings, err := p.costs(ctx, q, "", step)
	if err == nil && slices.ContainsFunc(readings, func(r reading) bool { return r.count == 0 }) {
		// An older server does not count, and must list them all.
		step = time.Second
		readings, err = p.costs(ctx, q, "", step)
		for i := range readings {
			readings[i].count = 1
		}
	}
	return takeCensus(readings, by, step), err
}

// leastStep is the interval at which Parca scrapes, and its agent sends, by default.
func (parca) leastStep(model.FleetQuery) time.Duration { return 10 * time.Second }

func (parca) countSnapshots(readings []reading, _ float64) (count float64) {
	for _, r := range readings {
		count += float64(r.count)
	}
	return count
}

func (p parca) merge(ctx context.Context, q model.FleetQuery) ([]byte, error) {
	answer, err := askJSON[struct{ Pprof []byte }](ctx, p.server, p.get("query", url.Values{
		"mode": {"MODE_MERGE"}, "report_type": {"REPORT_TYPE_PPROF"},
		"merge.query": {q.Selector()}, "merge.start": {stamp(q.From)}, "merge.end": {stamp(q.To)},
	}))
	if err != nil || len(answer.Pprof) == 0 {
		return nil, err
	}
	inflated, err := gzip.NewReader(bytes.NewReader(answer.Pprof))
	if err != nil {
		return nil, fmt.Errorf("the server's profile is damaged: %w", err)
	}
	return fetch.ReadAtMost(inflated, mostBytes)
}

func (parca) earliest(_ context.Context, q model.FleetQuery) (time.Time, error) { return q.From, nil }
