package callgraph

import "math/bits"

// A budget holds the costs of a function's lines and calls that no stack has taken yet. They lie end to end on
// a line from 0 to total, and a Fenwick tree finds the one at any point of it.
type budget struct {
	left, tree []int64
	total      int64
}

func newBudget(costs []int64) budget {
	b := budget{left: costs, tree: make([]int64, len(costs))}
	for i, cost := range costs {
		b.total += cost
		b.tree[i] += cost
		if parent := i | (i + 1); parent < len(costs) {
			b.tree[parent] += b.tree[i]
		}
	}
	return b
}

// find returns the position of the cost that covers a point below total, and where that cost starts.
func (b *budget) find(point int64) (position int, start int64) {
	for width := 1 << bits.Len(uint(len(b.tree))) >> 1; width > 0; width >>= 1 {
		if next := position + width; next <= len(b.tree) && start+b.tree[next-1] <= point {
			position, start = next, start+b.tree[next-1]
		}
	}
	return position, start
}

// take lowers a cost by an amount, or to 0.
func (b *budget) take(position int, amount int64) {
	amount = min(amount, b.left[position])
	b.left[position] -= amount
	b.total -= amount
	for i := position; i < len(b.tree); i |= i + 1 {
		b.tree[i] -= amount
	}
}
