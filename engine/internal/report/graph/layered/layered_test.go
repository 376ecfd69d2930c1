package layered

import (
	"math"
	"math/rand/v2"
	"testing"

	"proflens/model"
)

// strain is the sum that settle lowers, and the largest int where a spring is too short.
func strain(places []int, springs []spring) (sum int) {
	for _, s := range springs {
		length := places[s.to] - places[s.from]
		if length < s.least {
			return math.MaxInt
		}
		sum += s.pull * length
	}
	return sum
}

func TestSettleFindsTheLeastStrain(t *testing.T) {
	const points, room = 5, 9
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		var springs []spring
		for range 7 {
			from := random.IntN(points - 1)
			springs = append(springs, spring{from: from, to: from + 1 + random.IntN(points-1-from), least: random.IntN(3), pull: random.IntN(5)})
		}
		least, places := math.MaxInt, make([]int, points)
		for all := range int(math.Pow(room, points)) {
			for i := range places {
				places[i], all = all%room, all/room
			}
			least = min(least, strain(places, springs))
		}
		if got := strain(settle(t.Context(), points, springs), springs); got != least {
			t.Errorf("seed %d: the strain is %d, and trying every placing gives %d", seed, got, least)
		}
	}
}

func TestTheLightestEdgeOfACyclePointsUp(t *testing.T) {
	box := model.Point{X: 50, Y: 20}
	l, err := Arrange(t.Context(), []model.Point{box, box, box}, []Edge{{From: 1, To: 2, Weight: 1}, {From: 2, To: 0, Weight: 1}, {From: 0, To: 1}})
	if err != nil {
		t.Fatal(err)
	}
	if c := l.Centres; c[1].Y >= c[2].Y || c[2].Y >= c[0].Y || c[1].X != c[2].X || c[2].X != c[0].X {
		t.Errorf("the heavy path does not run straight down: %v", c)
	}
}
