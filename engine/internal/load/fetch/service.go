package fetch

import (
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"time"

	"proflens/internal/address"
	"proflens/internal/lazy"
	"proflens/model"
)

// indexRow is a line of the table on the index page of net/http/pprof.
var indexRow = lazy.Regexp(`<td>(\d*)</td>\s*<td><a href=['"]?([\w./-]+)`)

// Kinds lists what the Go service at an address offers, the CPU first. A counter is listed twice: timed, and then not.
func (c *Client) Kinds(ctx context.Context, service address.Address) ([]model.ServiceKind, error) {
	service = service.For(0)
	page, err := c.Bytes(ctx, Request{URL: service.Service("").URL}, 1<<20)
	if err != nil {
		return nil, err
	}
	var kinds []model.ServiceKind
	for _, row := range indexRow().FindAllStringSubmatch(string(page), -1) {
		kind := model.ServiceKind{Name: row[2], Address: service.Service(row[2]).String()}
		kind.Records, _ = strconv.Atoi(row[1]) // 0 where the page gives none
		timed := kind
		timed.Timed, timed.Address = true, service.Service(kind.Name).For(address.UsualRecording).String()
		switch kind.Name {
		case "cmdline", "symbol": // no profiles
		case "profile":
			kinds = slices.Insert(kinds, 0, timed)
		case "trace":
			kinds = append(kinds, timed)
		case "allocs", "block", "mutex": // these count from the start of the process, unless they are given a duration
			kinds = append(kinds, timed, kind)
		default:
			kinds = append(kinds, kind)
		}
	}
	if len(kinds) == 0 {
		return nil, errors.New(address.ServicePath + " is not the index page of Go's net/http/pprof")
	}
	return kinds, nil
}

// SampleCPU runs a Go service's CPU profiler for as long as the trace at an address records. The
// runtime then writes its samples into the trace, so the profile itself is discarded. The result
// waits for the profiler to stop, so that the next capture can start it again, and returns its error.
func (c *Client) SampleCPU(ctx context.Context, trace address.Address) (wait func() error) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan error, 1)
	go func() {
		done <- c.Do(ctx, Request{URL: trace.Service("profile").For(trace.Recording()).URL}, func(body io.Reader, _ int64) error {
			_, err := io.Copy(io.Discard, body)
			return err
		})
	}()
	return func() error {
		const grace = 3 * time.Second // the profiler records for whole seconds, and takes a moment to stop
		defer cancel()
		select {
		case err := <-done:
			return err
		case <-time.After(grace):
			return nil
		}
	}
}
