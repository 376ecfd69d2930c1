package fleet

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"proflens/model"
)

var noon = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)

func TestTheAddressForm(t *testing.T) {
	for raw, want := range map[string]string{
		"":                      "{} 03-10 11:45 03-10 12:00",
		"query=t&from=now-1h5m": "t{} 03-10 10:55 03-10 12:00",
		`query=t{a=~"x+&y", b="5%"}&from=now-1w&to=now-2d`:    `t{a=~"x+&y", b="5%"} 03-03 12:00 03-08 12:00`,
		"query=t%7Ba%3D%22x+%2B%22%7D&to=now":                 `t{a="x +"} 03-10 11:45 03-10 12:00`,
		"to=2026-03-10T10:00:00+02:00":                        "{} 03-10 07:45 03-10 08:00",
		"from=2026-03-10T10:00:00Z&to=2027-01-01T00:00:00.5Z": "{} 03-10 10:00 03-10 12:00",
		"form=now-1h":    "query, from and to",
		"from=yesterday": `"yesterday" must be like`,
		"query=t{":       "closing brace",
	} {
		q, err := parseQuery(raw, noon)
		got := q.Selector() + q.From.Format(" 01-02 15:04") + q.To.Format(" 01-02 15:04")
		if got != want && !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gives %s (%v), want %s", raw, got, err, want)
		}
	}
}

func TestAnAddressReadsAsItWasWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from := noon.Add(-time.Duration(rapid.Int64Range(2, 1e15).Draw(t, "ago")))
		want := model.FleetQuery{Type: "a:b:c:d:e", From: from, To: from.Add(1)}.With("k", rapid.String().Draw(t, "value"))
		if got, err := parseQuery(encodeQuery(want), noon); err != nil || got != want {
			t.Fatalf("%+v comes back as %+v (%v)", want, got, err)
		}
	})
}
