package report

import "github.com/hubtally/hubtally/internal/metric"

// part reads some of a composite report. It may run beside the others, so it writes only to what is its own.
type part func(*run) error

// keep makes a part that stores what it has read.
func keep[T any](result *T, read func(*run) (T, error)) part {
	return func(r *run) (err error) {
		*result, err = read(r)
		return err
	}
}

// together runs parts, each with a copy of the run. The slowest should come first.
func (r *run) together(parts ...part) error {
	var onQueries []func(metric.Query) error
	for _, read := range parts {
		own := *r
		onQueries = append(onQueries, func(q metric.Query) error {
			own.Query = q
			return read(&own)
		})
	}
	return r.Together(onQueries...)
}
