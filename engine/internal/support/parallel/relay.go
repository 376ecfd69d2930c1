package parallel

// A Relay has a second core use one batch of work while its caller fills the next.
type Relay[B any] struct {
	// Filling is the batch that the caller adds to.
	Filling *B
	spare   *B
	use     func(*B) error
	// done is nil unless the spare batch is in use.
	done chan error
	err  error
}

// NewRelay returns a relay whose batches go to use, in order. Use must leave each empty.
func NewRelay[B any](use func(*B) error) *Relay[B] {
	return &Relay[B]{Filling: new(B), spare: new(B), use: use}
}

// HandOver starts the use of the batch that has been filled. It returns the first error of an earlier one.
func (r *Relay[B]) HandOver() error {
	if r.wait(); r.err == nil {
		full, done := r.Filling, make(chan error, 1)
		r.Filling, r.spare, r.done = r.spare, full, done
		go func() { done <- Guard(func() error { return r.use(full) }) }()
	}
	return r.err
}

// Drain returns once all that was added has been used, or a batch has failed.
func (r *Relay[B]) Drain() error {
	if r.wait(); r.err == nil {
		r.err = r.use(r.Filling)
	}
	return r.err
}

func (r *Relay[B]) wait() {
	if r.done != nil {
		r.err, r.done = <-r.done, nil
	}
}
