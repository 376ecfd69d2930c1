package fleet_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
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
	// sent replaces the two versions.
	sent []upload
}

// An upload is one series' share of a profile. It comes so many milliseconds into each round of 15 s.
type upload struct {
	label, value string
	at, total    int64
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
	for round := start / 15_000 * 15_000; round <= end; round += 15_000 {
		for _, u := range p.round() {
			name := u.label
			if strings.Contains(name, ".") {
				name = strconv.Quote(name)
			}
			u.at += round
			if start <= u.at && u.at <= end && (selector == "{}" || selector == "{"+name+`="`+u.value+`"}`) {
				all = append(all, u)
			}
		}
	}
	return all, nil
}

func (p pyroscope) round() []upload {
	if p.sent == nil {
		return []upload{{"version", "1", 500, 100}, {"version", "2", 700, 300}}
	}
	return p.sent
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
	answer, byValue := &querierv1.SelectSeriesResponse{}, map[string]*typesv1.Series{}
	for _, u := range uploads {
		at := r.Msg.Start + max(u.at-r.Msg.Start+step-1, 0)/step*step
		if at > r.Msg.End {
			continue
		}
		if !slices.Contains(r.Msg.GroupBy, u.label) {
			u.label, u.value = "", ""
		}
		series := byValue[u.value]
		if series == nil {
			series = &typesv1.Series{Labels: []*typesv1.LabelPair{{Name: u.label, Value: u.value}}}
			byValue[u.value], answer.Series = series, append(answer.Series, series)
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

func (p pyroscope) LabelNames(_ context.Context, r *connect.Request[typesv1.LabelNamesRequest]) (*connect.Response[typesv1.LabelNamesResponse], error) {
	names := []string{"__name__"}
	for _, u := range p.round() {
		if u.label != "" && (!strings.Contains(u.label, ".") || strings.Contains(r.Header().Get("Accept"), "allow-utf8-labelnames=true")) {
			names = append(names, u.label)
		}
	}
	return connect.NewResponse(&typesv1.LabelNamesResponse{Names: names}), nil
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

func TestPyroscopesSnapshotsSayWhatTheyAre(t *testing.T) {
	const one, unknown = ": what one process held at one time", ": what the processes that reported at one moment held together; the server cannot tell"
	var replicas []upload
	for i := range int64(60) {
		replicas = append(replicas, upload{at: 100 + 250*i, total: 100})
	}
	for name, c := range map[string]struct {
		sent           []upload
		total          int64
		count, meaning string
	}{
		"two versions":         {nil, 200, "mean of 8 snapshots", one},
		"labels of samples":    {[]upload{{"", "", 500, 100}, {"route", "a", 500, 300}, {"route", "b", 500, 600}}, 1000, "mean of 4 snapshots", unknown},
		"unlabelled replicas":  {replicas, 100, "mean of 240 snapshots", one},
		"pods that send alike": {[]upload{{"k8s.pod.name", "a", 500, 100}, {"k8s.pod.name", "b", 500, 300}}, 200, "mean of 8 snapshots from at least 2 processes", one},
		"rounded times":        {[]upload{{at: 0, total: 100}, {at: 0, total: 300}}, 400, " snapshots", unknown},
	} {
		address := pyroscope{lookback: week, leaf: "work", sent: c.sent}.start(t) + "?query=" + pyroHeap + "&from=now-1m"
		if info, top := open(t, address, access...); top.Total != c.total || !strings.Contains(fmt.Sprint(info.Warnings), c.count+c.meaning) {
			t.Errorf("%s: got %d, with %q", name, top.Total, info.Warnings)
		}
		f := must(engine.NewFleet(address, engine.FetchOptions{Headers: access}))(t)
		trend := must(f.Trend(t.Context(), f.Query(), model.TrendOptions{}))(t)
		if trend.Points[1].Total != c.total || !strings.Contains(trend.Context, c.meaning) {
			t.Errorf("%s: the trend has %+v. %s", name, trend.Points[1], trend.Context)
		}
	}
}

func TestALabelWithDotsCanBePicked(t *testing.T) {
	server := pyroscope{lookback: week, leaf: "work", sent: []upload{{"k8s.pod.name", "a", 500, 100}, {"k8s.pod.name", "b", 500, 300}}}.start(t)
	f := must(engine.NewFleet(server+"?query="+pyroHeap, engine.FetchOptions{Headers: access}))(t)
	if _, top := open(t, f.Address(f.Query().With(must(f.Labels(t.Context(), f.Query()))(t)[0], "b")), access...); top.Total != 300 {
		t.Errorf("got %d", top.Total)
	}
}

func TestASteadyServiceHasALevelTrend(t *testing.T) {
	server := pyroscope{lookback: week, leaf: "work"}.start(t)
	for _, span := range []string{"1m", "5m", "15m", "20m", "1h", "3h"} {
		f := must(engine.NewFleet(server+"?query="+pyroCPU+"&from=now-"+span, engine.FetchOptions{Headers: access}))(t)
		for _, point := range must(f.Trend(t.Context(), f.Query(), model.TrendOptions{}))(t).Points {
			if point.Total != 400*int64(point.Duration)/int64(15*time.Second) {
				t.Fatalf("over %s the trend has %+v", span, point)
			}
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
