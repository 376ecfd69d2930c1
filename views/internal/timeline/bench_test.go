package timeline

import (
	"context"
	"fmt"
	"io"
	"os"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/internal/background"
	"proflens/model"
	"proflens/views/internal/flame/paint"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

// BenchmarkLanes times one frame of open lanes at 1600×900, from the engine's sums to the pixels.
// The file is $PROFLENS_BENCH_RECORDING, or else ten minutes of 16 threads at 1 kHz.
func BenchmarkLanes(b *testing.B) {
	var p *engine.Profile
	var err error
	if file := os.Getenv("PROFLENS_BENCH_RECORDING"); file != "" {
		p, err = engine.Open(b.Context(), file, engine.Options{})
	} else {
		p, err = generate(b.Context(), 600, 16)
	}
	board := boardOf(b, p, err)
	for _, search := range []string{"", "step1"} {
		for length := p.Info().Times.Span; length > time.Millisecond; length /= 10 {
			b.Run(fmt.Sprintf("%v/search=%s", length.Round(time.Millisecond), search), func(b *testing.B) {
				board.search = model.Search{Text: search}
				share := float64(length) / float64(p.Info().Times.Span)
				frames(b, board, func(frame int) {
					from := float64(frame%101) / 101 * (1 - share)
					board.camera = paint.Whole.Showing(from, from+share)
				})
			})
		}
	}
}

// BenchmarkManyThreads times one frame while scrolling through 5,000 threads.
func BenchmarkManyThreads(b *testing.B) {
	p, err := generate(b.Context(), 1, 5000)
	board := boardOf(b, p, err)
	frames(b, board, func(frame int) { board.offset = float64(frame * 37 % 4900 * laneHeight) })
}

func generate(ctx context.Context, seconds, threads int) (*engine.Profile, error) {
	text, writer := io.Pipe()
	defer text.Close()
	go func() { writer.CloseWithError(fixtures.Recording(writer, seconds, threads)) }()
	return engine.Read(ctx, "recording", text, engine.Options{})
}

func boardOf(b *testing.B, p *engine.Profile, err error) *board {
	if err != nil {
		b.Fatal(err)
	}
	lanes, err := engine.Analyze(p).Lanes(b.Context(), model.Query{}, "")
	if err != nil {
		b.Fatal(err)
	}
	test.NewTempApp(b).Settings().SetTheme(look.Theme("light"))
	board := newBoard(panel.NewHost(background.NewManualLoop(), nil))
	board.onArranged, board.paused = func() {}, true
	board.setLanes(lanes, p.Info().Times.Events, "")
	board.openAll(true)
	board.Resize(fyne.NewSize(1600, 900))
	return board
}

func frames(b *testing.B, board *board, move func(frame int)) {
	draw := func(frame int) {
		move(frame)
		var err error
		board.picture, err = take(b.Context(), board.lanes, board.gauge, board.wanted())
		if err != nil {
			b.Fatal(err)
		}
		board.draw(1600, 900)
	}
	draw(0) // a new search is summed once
	for frame := 1; b.Loop(); frame++ {
		draw(frame)
	}
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N), "ms/frame")
}
