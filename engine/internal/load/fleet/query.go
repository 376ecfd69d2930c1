package fleet

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"proflens/model"
)

// usualSpan is how far back a query goes that does not say.
const usualSpan = 15 * time.Minute

// A parameter runs to the next &, unless that stands in the quotes of a selector typed as it is.
var parameter = regexp.MustCompile(`(?:"(?:\\.|[^"\\])*"|[^&])+`)

// parseQuery reads the parameters of an address.
func parseQuery(raw string, now time.Time) (model.FleetQuery, error) {
	var selector, from, to string
	for _, pair := range parameter.FindAllString(raw, -1) {
		name, value, _ := strings.Cut(pair, "=")
		switch name {
		case "query":
			selector = unescape(value)
		case "from":
			from = unescape(value)
		case "to":
			to = unescape(value)
		default:
			// A mistyped name would give another span in silence. It is not quoted, since it may be a token.
			return model.FleetQuery{}, errors.New("the address takes the parameters query, from and to, and no other")
		}
	}
	q, err := parseSelector(selector)
	if err != nil {
		return q, err
	}
	q.To, err = parseTime(to, now, now)
	if err != nil {
		return q, err
	}
	q.From, err = parseTime(from, now, q.To.Add(-usualSpan))
	if err != nil {
		return q, err
	}
	if q.To.After(now) && q.From.Before(now) {
		q.To = now // or the profile would claim a longer duration than it has
	}
	return q, nil
}

// unescape takes a value that a browser encoded, or one typed as it is. In that, a + is part of an expression.
func unescape(value string) string {
	decode := url.QueryUnescape
	if strings.Contains(value, `"`) {
		decode = url.PathUnescape
	}
	if plain, err := decode(value); err == nil {
		return plain
	}
	return value
}

func parseSelector(selector string) (model.FleetQuery, error) {
	id, labels, opened := strings.Cut(strings.TrimSpace(selector), "{")
	labels, closed := strings.CutSuffix(labels, "}")
	if opened && !closed {
		return model.FleetQuery{}, fmt.Errorf("the query %q lacks its closing brace", selector)
	}
	return model.FleetQuery{Type: strings.TrimSpace(id), Labels: strings.Trim(labels, " ,")}, nil
}

var daysAgo = regexp.MustCompile(`^(\d{1,4})([dw])$`)

func parseTime(text string, now, unstated time.Time) (time.Time, error) {
	switch text {
	case "":
		return unstated, nil
	case "now":
		return now, nil
	}
	if ago, ok := strings.CutPrefix(text, "now-"); ok {
		if m := daysAgo.FindStringSubmatch(ago); m != nil {
			days, _ := strconv.Atoi(m[1])
			if m[2] == "w" {
				days *= 7
			}
			return now.AddDate(0, 0, -days), nil
		}
		if span, err := time.ParseDuration(ago); err == nil && span >= 0 {
			return now.Add(-span), nil
		}
	}
	// The + of an offset has become a space, unless it was escaped.
	t, err := time.Parse(time.RFC3339, strings.ReplaceAll(text, " ", "+"))
	if err != nil || t.Unix() < 0 {
		return t, fmt.Errorf("the time %q must be like now, now-15m, now-2d or 2026-01-31T14:00:00Z", text)
	}
	return t.UTC(), nil
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }

// encodeQuery writes what parseQuery reads. Colons stay, for the reader's sake.
func encodeQuery(q model.FleetQuery) string {
	selector := strings.ReplaceAll(url.QueryEscape(q.Selector()), "%3A", ":")
	return "query=" + selector + "&from=" + stamp(q.From) + "&to=" + stamp(q.To)
}

// sampleType reads the second and third part of an id such as process_cpu:cpu:nanoseconds:cpu:nanoseconds.
func sampleType(id string) model.SampleType {
	parts := append(strings.Split(id, ":"), "", "")
	return model.SampleType{Name: parts[1], Unit: parts[2]}
}
