package tags

import (
	"proflens/engine/internal/store/index"
	"proflens/internal/threads"
	"proflens/model"
)

// threadKeys are where profilers put a thread's name.
var threadKeys = []string{"thread", "thread name", "thread_name", "thread.name", "thread_comm", "comm"}

// poolPlan derives the pool tag from the thread tag. From is index.None when it does not.
type poolPlan struct {
	from, to uint32
	poolOf   map[uint32]uint32
}

// planPools picks the thread key, and adds the pool key if it is to be derived.
// A profile's own pools stand unless the user picked a key.
func (b *builder) planPools(picked string) poolPlan {
	from := uint32(index.None)
	for _, name := range append([]string{picked}, threadKeys...) {
		// A number in "thread" is an id, and the name may be under a later key.
		if k := b.Find(name); k != index.None && name != "" && name != model.PoolKey && (name == picked || b.Keys[k].HasTexts) {
			from, b.ThreadKey = k, name
			break
		}
	}
	to := b.Find(model.PoolKey)
	if from == index.None || to != index.None && b.ThreadKey != picked {
		return poolPlan{from: index.None}
	}
	if to == index.None {
		to, b.Keys = uint32(len(b.Keys)), append(b.Keys, Key{})
	}
	b.Keys[to] = Key{Name: model.PoolKey, HasTexts: true, Derived: true}
	return poolPlan{from: from, to: to, poolOf: map[uint32]uint32{}}
}

// withPool returns a value, and its pool if it names a thread, else index.None.
func (p poolPlan) withPool(b *builder, value uint32) (_, pool uint32) {
	if b.Values[value].Key != p.from {
		return value, index.None
	}
	pool, ok := p.poolOf[value]
	if !ok {
		pool = b.intern(Value{Key: p.to, Text: threads.Pool(b.Values[value].String())})
		p.poolOf[value] = pool
	}
	return value, pool
}
