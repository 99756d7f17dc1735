package panel

import "time"

const (
	paceWindow = time.Minute     // recent enough to follow a change of speed
	paceWarmUp = 2 * time.Second // any sooner, the estimate is noise
)

// pace estimates the time left from recent progress. Its clock stands still during waits, so that an hour
// spent waiting for quota does not pass for slow work.
type pace struct {
	lastElapsed, working time.Duration
	samples              []sample
}

type sample struct {
	at   time.Duration
	done int
}

// timeLeft takes in a frame and returns the estimate, or zero if there is none yet.
func (p *pace) timeLeft(f frame) time.Duration {
	var done, remaining int
	for _, task := range f.Tasks {
		if task.Total > 0 {
			done += task.Done
			if !task.Finished {
				remaining += task.Total - task.Done
			}
		}
	}
	if f.wait.left == 0 {
		p.working += f.elapsed - p.lastElapsed
		if done > 0 {
			p.samples = append(p.samples, sample{p.working, done})
		}
	}
	p.lastElapsed = f.elapsed
	if len(p.samples) == 0 || remaining == 0 {
		return 0
	}
	for len(p.samples) > 1 && p.working-p.samples[0].at > paceWindow {
		p.samples = p.samples[1:]
	}
	span, gained := p.working-p.samples[0].at, done-p.samples[0].done
	if span < paceWarmUp || gained <= 0 {
		return 0
	}
	return f.wait.left + max(time.Second, time.Duration(float64(span)*float64(remaining)/float64(gained)))
}
