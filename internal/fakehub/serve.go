package fakehub

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Request is what Faults.OnRequest sees.
type Request struct {
	Number        int            `json:"-"` // from 1, as Stats.Requests counts
	Header        http.Header    `json:"-"`
	Path          string         `json:"-"` // of a REST call
	Query         string         `json:"query"`
	OperationName string         `json:"operationName"`
	Variables     map[string]any `json:"variables"`
}

type quota struct {
	limit, used int
	resetAt     time.Time
}

func (q quota) remaining() int { return max(0, q.limit-q.used) }

func (q quota) headers() map[string]string {
	return map[string]string{
		"X-Ratelimit-Limit":     strconv.Itoa(q.limit),
		"X-Ratelimit-Used":      strconv.Itoa(q.used),
		"X-Ratelimit-Remaining": strconv.Itoa(q.remaining()),
		"X-Ratelimit-Reset":     strconv.FormatInt(q.resetAt.Unix(), 10),
		"X-Ratelimit-Resource":  "graphql",
	}
}

// renewQuota starts a new window if the last is over, and returns the present one.
func (h *Hub) renewQuota() quota {
	if now := h.now(); !now.Before(h.resetAt) {
		h.used, h.resetAt = 0, now.Add(h.options.Window+time.Second-1).Truncate(time.Second)
	}
	return quota{h.options.Limit, h.used, h.resetAt}
}

func (h *Hub) serveGraphQL(w http.ResponseWriter, r *http.Request) {
	number, faults := h.enter()
	defer h.leave()
	request := Request{Number: number, Header: r.Header}
	decoder := json.NewDecoder(r.Body)
	decoder.UseNumber()
	malformed := decoder.Decode(&request)
	if faults.OnRequest != nil {
		faults.OnRequest(request)
	}
	select {
	case <-time.After(faults.Latency):
	case <-r.Context().Done():
		return
	}
	h.respond(request, malformed).send(w)
}

func (h *Hub) enter() (int, Faults) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.inFlight++
	h.stats.Requests++
	h.stats.MaxInFlight = max(h.stats.MaxInFlight, h.inFlight)
	return h.stats.Requests, h.faults
}

func (h *Hub) leave() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.inFlight--
}

func (h *Hub) respond(request Request, malformed error) reply {
	h.mu.Lock()
	defer h.mu.Unlock()
	var answer reply
	scheme, token, _ := strings.Cut(request.Header.Get("Authorization"), " ")
	knownScheme := strings.EqualFold(scheme, "bearer") || strings.EqualFold(scheme, "token")
	switch {
	case h.options.Token != "" && (!knownScheme || token != h.options.Token):
		answer = badCredentials()
	case malformed != nil:
		answer = messageReply(http.StatusBadRequest, "Problems parsing JSON")
	default:
		answer = h.answer(request)
	}
	header := map[string]string{"Date": h.now().Add(h.faults.DateSkew).Format(http.TimeFormat)}
	if h.faults.OldEnterprise {
		header["X-Github-Enterprise-Version"] = "3.14.0"
	} else {
		maps.Copy(header, h.renewQuota().headers())
	}
	if h.faults.Scopes != nil {
		header["X-Oauth-Scopes"] = strings.Join(h.faults.Scopes, ", ")
	}
	if h.faults.OmitIdentity {
		delete(header, "X-Github-Enterprise-Version")
		delete(header, "X-Oauth-Scopes")
	}
	maps.Copy(header, answer.header)
	answer.header = header
	return answer
}

func (h *Hub) answer(request Request) reply {
	limited := !h.faults.OldEnterprise
	if limited {
		window := h.renewQuota()
		if window.remaining() == 0 {
			h.stats.RateLimited++
			return errorReply(primaryLimitError(RateLimit))
		}
	}
	shape := h.nextShape()
	if shape != "" {
		h.stats.Faults++
		if refusal, ok := h.refusal(shape); ok {
			return refusal
		}
	}
	op, errs := h.prepare(request)
	if len(errs) > 0 {
		h.stats.Rejected++
		return errorReply(errs...)
	}
	if !op.dryRun {
		h.stats.Points += op.cost()
		h.used += op.cost()
	}
	ex := &execution{
		operation: op, index: h.index, faults: &h.faults, quota: h.renewQuota(), now: h.now(),
		shape: shape, dice: rand.New(rand.NewPCG(h.dice.Uint64(), 0)),
	}
	body := ex.run()
	if ex.timedOut {
		h.stats.Faults++
		return timeoutReply(http.StatusBadGateway, "null")
	}
	h.stats.Rows += ex.rows
	return damage(reply{status: http.StatusOK, body: body}, shape)
}
