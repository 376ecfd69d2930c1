package fleet_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"connectrpc.com/connect"
	googlev1 "github.com/grafana/pyroscope/api/gen/proto/go/google/v1"
	querierv1 "github.com/grafana/pyroscope/api/gen/proto/go/querier/v1"
	"github.com/grafana/pyroscope/api/gen/proto/go/querier/v1/querierv1connect"
	typesv1 "github.com/grafana/pyroscope/api/gen/proto/go/types/v1"
	"google.golang.org/protobuf/proto"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/model"
)

const (
	pyroCPU  = "process_cpu:cpu:nanoseconds:cpu:nanoseconds"
	pyroHeap = "memory:inuse_space:bytes:space:bytes"
	week     = 7 * 24 * time.Hour
)

var access = []string{"Authorization: Bearer s3cr3t-t0ken", "X-Scope-OrgID: shop"}

// A pyroscope stands behind the real server's generated handlers. Every 15 s, version 1 of
// a service has sent a profile of 100, and version 2 one of 300.
type pyroscope struct {
	querierv1connect.UnimplementedQuerierServiceHandler
	lookback time.Duration
	// modern lacks the deprecated method, and leaf is the function that has the cost.
	modern bool
	leaf   string
}

type upload struct {
	version   string
	at, total int64
}

func (p pyroscope) uploads(selector string, start, end, reach int64) ([]upload, error) {
	limit := time.Now().Add(-p.lookback).UnixMilli()
	switch {
	case !strings.HasPrefix(selector, "{"):
		return nil, connect.NewError(connect.CodeInvalidArgument, errors.New("parse error"))
	case end < limit:
		return nil, nil
	case end-max(start, limit) > (24 * time.Hour).Milliseconds():
		return nil, connect.NewError(connect.CodeInvalidArgument, errors.New("the query time range exceeds the limit"))
	}
	start = max(start, limit) - reach
	var all []upload
	for at := start/15_000*15_000 + 500; at <= end; at += 15_000 {
		for _, u := range []upload{{"1", at, 100}, {"2", at, 300}} {
			if at >= start && (selector == "{}" || selector == `{version="`+u.version+`"}`) {
				all = append(all, u)
			}
		}
	}
	return all, nil
}

func (p pyroscope) merged(typeID, selector string, start, end int64) (*googlev1.Profile, error) {
	uploads, err := p.uploads(selector, start, end, 0)
	merged := &googlev1.Profile{}
	if len(uploads) == 0 || typeID != pyroCPU && typeID != pyroHeap {
		return merged, err
	}
	var total int64
	for _, u := range uploads {
		total += u.total
	}
	made := fixtures.Stacks(fmt.Sprintf("main;%s %d", p.leaf, total))
	parts := strings.Split(typeID, ":")
	made.SampleType[0].Type, made.SampleType[0].Unit = parts[1], parts[2]
	for _, f := range made.Function {
		f.Filename = ""
	}
	var data strings.Builder
	err = errors.Join(made.WriteUncompressed(&data), proto.Unmarshal([]byte(data.String()), merged))
	return merged, err
}

func (p pyroscope) SelectMergeProfile(ctx context.Context, r *connect.Request[querierv1.SelectMergeProfileRequest]) (*connect.Response[googlev1.Profile], error) {
	if p.modern {
		return p.UnimplementedQuerierServiceHandler.SelectMergeProfile(ctx, r)
	}
	merged, err := p.merged(r.Msg.ProfileTypeID, r.Msg.LabelSelector, r.Msg.Start, r.Msg.End)
	return connect.NewResponse(merged), err
}

func (p pyroscope) SelectMergeStacktraces(_ context.Context, r *connect.Request[querierv1.SelectMergeStacktracesRequest]) (*connect.Response[querierv1.SelectMergeStacktracesResponse], error) {
	if !p.modern || r.Msg.Format != querierv1.ProfileFormat_PROFILE_FORMAT_PPROF {
		return connect.NewResponse(&querierv1.SelectMergeStacktracesResponse{Flamegraph: &querierv1.FlameGraph{Total: 1}}), nil
	}
	merged, err := p.merged(r.Msg.ProfileTypeID, r.Msg.LabelSelector, r.Msg.Start, r.Msg.End)
	return connect.NewResponse(&querierv1.SelectMergeStacktracesResponse{Pprof: &querierv1.PprofProfile{Profile: merged}}), err
}

func (p pyroscope) SelectSeries(_ context.Context, r *connect.Request[querierv1.SelectSeriesRequest]) (*connect.Response[querierv1.SelectSeriesResponse], error) {
	step := int64(r.Msg.Step * 1000)
	uploads, err := p.uploads(r.Msg.LabelSelector, r.Msg.Start, r.Msg.End, step)
	answer, byVersion := &querierv1.SelectSeriesResponse{}, map[string]*typesv1.Series{}
	for _, u := range uploads {
		at := r.Msg.Start + max(u.at-r.Msg.Start+step-1, 0)/step*step
		if at > r.Msg.End {
			continue
		}
		if !slices.Contains(r.Msg.GroupBy, "version") {
			u.version = ""
		}
		series := byVersion[u.version]
		if series == nil {
			series = &typesv1.Series{Labels: []*typesv1.LabelPair{{Name: "version", Value: u.version}}}
			byVersion[u.version], answer.Series = series, append(answer.Series, series)
		}
		if n := len(series.Points); n == 0 || series.Points[n-1].Timestamp != at {
			series.Points = append(series.Points, &typesv1.Point{Timestamp: at})
		}
		series.Points[len(series.Points)-1].Value += float64(u.total)
	}
	return connect.NewResponse(answer), err
}

func (pyroscope) ProfileTypes(context.Context, *connect.Request[querierv1.ProfileTypesRequest]) (*connect.Response[querierv1.ProfileTypesResponse], error) {
	return connect.NewResponse(&querierv1.ProfileTypesResponse{ProfileTypes: []*typesv1.ProfileType{{ID: pyroCPU}, {ID: pyroHeap}}}), nil
}

func (pyroscope) LabelNames(context.Context, *connect.Request[typesv1.LabelNamesRequest]) (*connect.Response[typesv1.LabelNamesResponse], error) {
	return connect.NewResponse(&typesv1.LabelNamesResponse{Names: []string{"version", "__name__"}}), nil
}

// LabelValues answers with what it was asked.
func (pyroscope) LabelValues(_ context.Context, r *connect.Request[typesv1.LabelValuesRequest]) (*connect.Response[typesv1.LabelValuesResponse], error) {
	return connect.NewResponse(&typesv1.LabelValuesResponse{Names: []string{fmt.Sprint(r.Msg.Name, r.Msg.Matchers, r.Msg.End-r.Msg.Start)}}), nil
}

// start serves under a prefix, and only to the right tenant.
func (p pyroscope) start(t *testing.T) string {
	_, handler := querierv1connect.NewQuerierServiceHandler(p)
	return serve(t, "pyroscope", http.StripPrefix("/under", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		switch given := r.Header.Get("Authorization"); {
		case "Authorization: "+given != access[0] && user+password != "mehunter2":
			http.Error(w, "invalid token "+given, http.StatusUnauthorized)
		case r.Header.Get("X-Scope-OrgID") != "shop":
			http.Error(w, "no org id", http.StatusUnauthorized)
		default:
			handler.ServeHTTP(w, r)
		}
	}))) + "/under/"
}

func TestPyroscopesCostsEqualItsOwnTrend(t *testing.T) {
	for _, modern := range []bool{false, true} {
		server := pyroscope{lookback: week, modern: modern, leaf: "work"}.start(t)
		info, top := open(t, server+"?query="+pyroCPU+`{version="2"}&from=now-1m`, access...)
		if top.Total != 4*300 || top.Rows[0].Name != "work" || info.Duration != time.Minute || len(info.Warnings) > 0 || strings.Contains(info.Path, "now") {
			t.Errorf("got %v from %+v", top, info)
		}
		f := must(engine.NewFleet(server+"?query="+pyroCPU+"&from=now-1d", engine.FetchOptions{Headers: access}))(t)
		q := f.Query()
		trend := must(f.Trend(t.Context(), q, model.TrendOptions{By: "version"}))(t)
		layer, step := trend.Layers[0], f.Steps(q)[3]
		if _, top := open(t, f.Address(step.With("version", layer.Name)), access...); top.Total != layer.Values[3] || top.Total != 60*300 {
			t.Errorf("%+v opens as %d", layer, top.Total)
		}
	}
}

func TestPyroscopesSnapshotsAreAveraged(t *testing.T) {
	address := pyroscope{lookback: week, leaf: "work"}.start(t) + "?query=" + pyroHeap + "&from=now-1m"
	info, top := open(t, address, access...)
	if top.Total != 200 || !strings.Contains(fmt.Sprint(info.Warnings), "mean of 8 snapshots of 2 processes") {
		t.Errorf("got %d, with %q", top.Total, info.Warnings)
	}
	f := must(engine.NewFleet(address, engine.FetchOptions{Headers: access}))(t)
	points := must(f.Trend(t.Context(), f.Query(), model.TrendOptions{}))(t).Points
	for _, point := range points[1 : len(points)-1] { // the ends may be parts of steps
		// An upload comes every 15 s, and a step has 10.
		if second := point.Time.Second() % 30; point.Total != map[int]int64{0: 200, 10: 200}[second] || (point.Gap != "") != (second == 20) {
			t.Errorf("the trend has %+v", point)
		}
	}
}

func TestPyroscopeLists(t *testing.T) {
	f := must(engine.NewFleet(pyroscope{}.start(t), engine.FetchOptions{Headers: access}))(t)
	q := model.FleetQuery{Type: "t", From: f.Query().From, To: f.Query().To}.With("a", `"`)
	got := fmt.Sprint(must(f.Types(t.Context(), q))(t), must(f.Labels(t.Context(), q))(t), must(f.Values(t.Context(), q, "version"))(t))
	want := "[" + pyroHeap + " " + pyroCPU + `] [version] [version[{a="\"",__profile_type__="t"}] 900000]`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestWhatPyroscopeLeavesOutIsSaid(t *testing.T) {
	straddling := "?query=" + pyroCPU + "&from=now-169h&to=now-167h"
	clips := pyroscope{lookback: week, leaf: "other"}.start(t)
	info, _ := open(t, clips+straddling, access...)
	if got := fmt.Sprint(info.Warnings); !strings.Contains(got, "last 7 days") || !strings.Contains(got, "100% of the total short") || info.Duration.Round(time.Minute) != time.Hour {
		t.Errorf("got %v, with %s", info.Duration, got)
	}
	wantError(t, clips+"?query="+pyroCPU+"&to=now-8d", "last 7 days", access...)
	info, _ = open(t, pyroscope{lookback: 4 * week, leaf: "work"}.start(t)+straddling, access...)
	if len(info.Warnings) > 0 || info.Duration != 2*time.Hour {
		t.Errorf("a server that keeps more gives %v, with %q", info.Duration, info.Warnings)
	}
}

func TestPyroscopeRefuses(t *testing.T) {
	server := pyroscope{lookback: week, leaf: "work"}.start(t)
	cpu := server + "?query=" + pyroCPU
	wantError(t, cpu, `401 Unauthorized: "no org id"`, access[0])
	wantError(t, cpu, `"invalid token …"`, "Authorization: Bearer wrong-t0ken", access[1])
	wantError(t, cpu+"&from=now-2d", `"the query time range exceeds the limit"`, access...)
	wantError(t, cpu+`{version="3"}`, "check the labels", access...)
	wantError(t, server+"?query=cpu", "the server has the types "+pyroHeap, access...)
	if info, _ := open(t, strings.Replace(cpu, "://", "://me:hunter2@", 1), access[1]); strings.Contains(fmt.Sprint(info.Name, info.Comments), "hunter2") {
		t.Errorf("the profile holds the password: %+v", info)
	}
}
