package fetch

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"proflens/internal/address"
	"proflens/internal/lazy"
	"proflens/model"
)

// indexRow is a line of the table on the index page of net/http/pprof.
var indexRow = lazy.Regexp(`<td>(\d*)</td>\s*<td><a href=['"]?([\w./-]+)`)

// Kinds lists what the Go service at an address offers, the CPU first.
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
		if kind.Name == "profile" || kind.Name == "trace" {
			kind.Timed, kind.Address = true, service.Service(kind.Name).For(address.UsualRecording).String()
		}
		switch kind.Name {
		case "cmdline", "symbol": // no profiles
		case "profile":
			kinds = slices.Insert(kinds, 0, kind)
		default:
			kinds = append(kinds, kind)
		}
	}
	if len(kinds) == 0 {
		return nil, errors.New(address.ServicePath + " is not the index page of Go's net/http/pprof")
	}
	return kinds, nil
}
