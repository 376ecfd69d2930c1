package fleet

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	json "github.com/go-json-experiment/json/v1"
	"google.golang.org/protobuf/encoding/protowire"

	"proflens/engine/internal/load/fetch"
	"proflens/model"
)

// pyroscope speaks to Pyroscope's QuerierService by the Connect protocol, in which a call is one POST.
type pyroscope struct{ server }

// lookback is how far back Pyroscope answers unless it is set up otherwise. It clips a query to that in silence.
const lookback = 7 * 24 * time.Hour

// A question has the fields of all the requests that are sent as JSON. Times are in milliseconds.
type question struct {
	Start    int64    `json:"start,string"`
	End      int64    `json:"end,string"`
	Name     string   `json:"name,omitempty"`
	Matchers []string `json:"matchers,omitempty"`
	Type     string   `json:"profileTypeID,omitempty"`
	Selector string   `json:"labelSelector,omitempty"`
	GroupBy  []string `json:"groupBy,omitempty"`
	Step     float64  `json:"step,omitempty"`
}

func (p pyroscope) call(method, contentType string, body []byte) fetch.Request {
	// Without this, the server hides the labels whose names have dots, as OpenTelemetry's do.
	const accept = "*/*; allow-utf8-labelnames=true"
	return fetch.Request{URL: p.at("/querier.v1.QuerierService/"+method, nil), ContentType: contentType, Body: body, Accept: accept}
}

func (p pyroscope) ask(method string, q model.FleetQuery, question question) fetch.Request {
	question.Start, question.End = q.From.UnixMilli(), q.To.UnixMilli()
	body, _ := json.Marshal(question) // it holds only what JSON can
	return p.call(method, "application/json", body)
}

func (p pyroscope) types(ctx context.Context, q model.FleetQuery) ([]string, error) {
	answer, err := askJSON[struct{ ProfileTypes []struct{ ID string } }](ctx, p.server, p.ask("ProfileTypes", q, question{}))
	var ids []string
	for _, t := range answer.ProfileTypes {
		ids = append(ids, t.ID)
	}
	return ids, err
}

// isSnapshot goes by the name, since Pyroscope does not say. It stores allocations and waits as differences.
func (pyroscope) isSnapshot(typeID string) bool {
	return slices.ContainsFunc([]string{"inuse", "live", "goroutine"}, func(start string) bool { return strings.HasPrefix(sampleType(typeID).Name, start) })
}

func matchers(q model.FleetQuery) []string {
	if q.Type != "" {
		q = q.With("__profile_type__", q.Type)
	}
	if q.Labels == "" {
		return nil
	}
	return []string{"{" + q.Labels + "}"}
}

func (p pyroscope) labels(ctx context.Context, q model.FleetQuery) ([]string, error) {
	answer, err := askJSON[struct{ Names []string }](ctx, p.server, p.ask("LabelNames", q, question{Matchers: matchers(q)}))
	return answer.Names, err
}

func (p pyroscope) values(ctx context.Context, q model.FleetQuery, label string) ([]string, error) {
	answer, err := askJSON[struct{ Names []string }](ctx, p.server, p.ask("LabelValues", q, question{Name: label, Matchers: matchers(q)}))
	return answer.Names, err
}

// series gets a point for the query's start and each step after it. A point adds up the step that ends at its time.
func (p pyroscope) series(ctx context.Context, q model.FleetQuery, by []string, step time.Duration) ([]reading, error) {
	answer, err := askJSON[struct {
		Series []struct {
			Labels []label
			Points []struct {
				Value     float64
				Timestamp int64 `json:",string"`
			}
		}
	}](ctx, p.server, p.ask("SelectSeries", q, question{Type: q.Type, Selector: "{" + q.Labels + "}", GroupBy: by, Step: step.Seconds()}))
	var readings []reading
	for _, series := range answer.Series {
		for _, point := range series.Points {
			readings = append(readings, reading{labels: series.Labels, at: time.UnixMilli(point.Timestamp), total: point.Value, count: 1})
		}
	}
	return readings, err
}

func (p pyroscope) costs(ctx context.Context, q model.FleetQuery, by string, step time.Duration) ([]reading, error) {
	q.From = q.From.Add(step)
	readings, err := p.series(ctx, q, strings.Fields(by), step)
	for i := range readings {
		readings[i].at = readings[i].at.Add(-step)
	}
	return readings, err
}

// snapshots asks for each series apart and to the millisecond. Pyroscope forgets which process
// sent a profile, so only their times tell the profiles of one series apart.
// The server's own average is no help: its newer storage gives the sum instead.
func (p pyroscope) snapshots(ctx context.Context, q model.FleetQuery, by string, _ time.Duration) (census, error) {
	labels, err := p.labels(ctx, q)
	if err != nil {
		return census{}, err
	}
	readings, err := p.series(ctx, q, labels, time.Millisecond)
	c := takeCensus(readings, by, 0)
	// Some clients round their times to the interval at which they send, so all their processes share them.
	c.mixed = c.mixed || !slices.ContainsFunc(readings, func(r reading) bool { return r.at.Nanosecond() != 0 })
	return c, err
}

// leastStep is a multiple of the intervals at which clients send: 10 or 15 s by default, and often a minute by choice.
func (pyroscope) leastStep(q model.FleetQuery) time.Duration {
	if q.To.Sub(q.From) < 10*time.Minute {
		return 30 * time.Second
	}
	return time.Minute
}

// countSnapshots goes by their mean, since the points and the merge may differ by a snapshot at either end.
func (pyroscope) countSnapshots(readings []reading, total float64) float64 {
	var sum float64
	for _, r := range readings {
		sum += r.total
	}
	if sum == 0 {
		return 0
	}
	return total / sum * float64(len(readings))
}

// merge asks in protobuf, since the answer then is a pprof file as it stands.
func (p pyroscope) merge(ctx context.Context, q model.FleetQuery) ([]byte, error) {
	// The fields that the requests of both methods share.
	const typeID, selector, start, end = 1, 2, 3, 4
	body := appendText(nil, typeID, q.Type)
	body = appendText(body, selector, "{"+q.Labels+"}")
	body = appendNumber(body, start, q.From.UnixMilli())
	body = appendNumber(body, end, q.To.UnixMilli())
	data, err := p.client.Bytes(ctx, p.call("SelectMergeProfile", "application/proto", body), mostBytes)
	if !fetch.Refused(err, http.StatusNotImplemented) && !fetch.Refused(err, http.StatusNotFound) {
		return data, err
	}
	// That method is deprecated, but comes first because servers older than its successor answer this with a flame graph.
	const format, asPprof, pprofField, profileField = 6, 4, 5, 1
	data, err = p.client.Bytes(ctx, p.call("SelectMergeStacktraces", "application/proto", appendNumber(body, format, asPprof)), mostBytes)
	if err != nil {
		return nil, err
	}
	data, err = messageField(data, pprofField)
	if err != nil {
		return nil, err
	}
	return messageField(data, profileField)
}

func appendText(b []byte, field protowire.Number, text string) []byte {
	return protowire.AppendString(protowire.AppendTag(b, field, protowire.BytesType), text)
}

func appendNumber(b []byte, field protowire.Number, n int64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(b, field, protowire.VarintType), uint64(n))
}

// messageField returns the only field of a message, which is another message. An empty one has an empty field.
func messageField(message []byte, want protowire.Number) ([]byte, error) {
	if len(message) == 0 {
		return nil, nil
	}
	field, kind, n := protowire.ConsumeTag(message)
	if field != want || kind != protowire.BytesType {
		return nil, errors.New("the server did not answer in pprof's format")
	}
	inner, n := protowire.ConsumeBytes(message[n:])
	if n < 0 {
		return nil, fmt.Errorf("the server's profile is damaged: %w", protowire.ParseError(n))
	}
	return inner, nil
}

// earliest looks for data from before the usual limit. If there is none, the server has clipped the query, or might as well have.
func (p pyroscope) earliest(ctx context.Context, q model.FleetQuery) (time.Time, error) {
	limit := time.Now().UTC().Add(-lookback).Truncate(time.Second)
	if !q.From.Before(limit) {
		return q.From, nil
	}
	older := q
	if older.To.After(limit) {
		older.To = limit.Add(-time.Millisecond) // a server with that limit answers nothing at all for this
	}
	step := max(older.To.Sub(older.From)/10, time.Millisecond).Truncate(time.Millisecond)
	readings, err := p.series(ctx, older, nil, step)
	if len(readings) > 0 {
		return q.From, nil
	}
	return limit, err
}
