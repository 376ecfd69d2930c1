package plot

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2/test"

	"proflens/model"
)

func TestTicksFallOnRoundTimes(t *testing.T) {
	test.NewTempApp(t)
	for want, axis := range map[string]Axis{
		"0 1s 2s 3s":                   {To: 3141 * time.Millisecond, Width: 300},
		"0 2m 4m 6m 8m":                {To: 10 * time.Minute, Width: 400},
		"1m43.2s 1m43.4s 1m43.6s":      {From: 103123 * time.Millisecond, To: 103789 * time.Millisecond, Width: 300},
		"0 30m 1h 1h30m":               {To: 100 * time.Minute, Width: 300},
		"5.000002s 5.000004s":          {From: 5000001234, To: 5000005678, Width: 300},
		"0 15s 30s 45s 1m 1m15s 1m30s": {To: 100 * time.Second, Width: 500},
	} {
		var labels []string
		for _, tick := range axis.Ticks() {
			labels = append(labels, Label(tick))
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("the ticks are %s, want %s", got, want)
		}
	}
}

func TestAnyDragGivesARangeThatTheCommandLineReads(t *testing.T) {
	random := rand.New(rand.NewPCG(14, 1))
	for range 2000 {
		span := 1 + time.Duration(random.Int64N(1<<random.IntN(50)))
		axis := Axis{To: span, Left: 8, Width: 100 + 1500*random.Float32()}
		x := func() float32 { return (1.2*random.Float32() - 0.1) * axis.Width }
		r := Between(axis.Pointed(x()), axis.Pointed(x()), span)
		var read model.TimeRange
		if r != read && (read.Set(r.String()) != nil || read != r || r.From >= span || r.To >= span) {
			t.Fatalf("a drag in %v gives %+v, which reads as %+v", span, r, read)
		}
	}
}
