package trend

import "slices"

// markCaches finds the sites of a heap that are bounded caches. It sets fillReadings for each of
// them, for their callers and for the whole search, so that the filling is not tested as a leak.
//
// A cache frees nothing while it fills, just like a leak. Once it is full, it frees as fast as it allocates.
func (s *search) markCaches(tracked []*trackedFrame) {
	for _, h := range tracked {
		h.fillReadings = make([]int, len(s.runs))
	}
	s.fillReadings = make([]int, len(s.runs))
	for _, h := range tracked {
		for run, count := range s.fillingOf(&h.site) {
			s.fillReadings[run] = max(s.fillReadings[run], count)
			for _, caller := range h.stack[:slices.Index(h.stack, h)+1] {
				caller.fillReadings[run] = max(caller.fillReadings[run], count)
			}
		}
	}
}

// fillingOf returns, by run, the number of readings before a site is full. It returns nil if
// the site is not full in any run.
func (s *search) fillingOf(h *costSeries) []int {
	filling, capacity := make([]int, len(s.runs)), int64(0)
	var unfinished []int
	for i, r := range s.runs {
		last := r.end - 1 // becomes the last reading at which the site was still filling
		for ; last >= r.first; last-- {
			point := s.template[last].point
			if unfreed := float64(h.unfreed[point]); unfreed >= max(minSamples*h.weight(), minFillingShare*float64(h.values[point])) {
				break
			}
		}
		if last < r.first {
			continue
		}
		from, end := s.template[last].point, s.template[r.end-1].point
		beganToFree := float64(h.unfreed[end]) < minFillingShare*float64(h.unfreed[from])
		if beganToFree && float64(h.values[end]-h.values[from]) < minFillingShare*float64(h.allocated[end]-h.allocated[from]) {
			filling[i], capacity = last+1-r.first, max(capacity, slices.Max(h.values[from:end+1]))
		} else {
			unfinished = append(unfinished, i)
		}
	}
	if capacity == 0 {
		return nil
	}
	// A run that ends below the capacity that others have shown was still filling.
	for _, i := range unfinished {
		if r := s.runs[i]; float64(h.values[s.template[r.end-1].point]) <= (1+capacityTolerance)*float64(capacity) {
			filling[i] = r.end - r.first
		}
	}
	return filling
}
