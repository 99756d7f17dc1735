// Package webhook posts a document to an incoming webhook of Slack, Mattermost or Discord.
// Whoever has a webhook's address can post to it, so no error holds any part of one.
package webhook

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"time"

	"github.com/hubtally/hubtally/internal/document"
)

// Variable is the environment variable that holds the address.
const Variable = "HUBTALLY_WEBHOOK_URL"

const timeout = 30 * time.Second

// Hook is one incoming webhook.
type Hook struct {
	address *url.URL
	service *service
}

// Parse tells the service from the address's path, since a Mattermost server may have any host.
func Parse(text string) (Hook, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return Hook{}, fmt.Errorf("%s is not set: export the address of an incoming webhook (.env and the config are not read for it)", Variable)
	}
	address, err := url.Parse(text)
	if err != nil || address.Host == "" || (address.Scheme != "https" && address.Scheme != "http") {
		return Hook{}, fmt.Errorf("%s is not a web address: copy all of it, from https:// on, without quotes", Variable)
	}
	var forms []string
	for _, s := range services {
		if s.path.MatchString(strings.TrimSuffix(address.Path, "/")) {
			return Hook{address, s}, nil
		}
		forms = append(forms, s.pathForm+" for "+s.name)
	}
	return Hook{}, fmt.Errorf("%s is not an incoming webhook: its path must end in %s", Variable, strings.Join(forms, ", or "))
}

// String names the service, and so keeps the address out of anything that prints a Hook.
func (h Hook) String() string { return h.service.name }

// Post sends the document as one message, and says how many entries it cut to fit.
// It never tries again, since a message whose answer was lost may have been posted.
func (h Hook) Post(ctx context.Context, doc *document.Document) (cut int, err error) {
	message := h.service.draft(doc)
	if err := message.fit(); err != nil {
		return 0, err
	}
	body, err := json.Marshal(h.service.payload(message.title, message.lines()))
	if err != nil {
		return 0, err
	}
	return message.cut(), h.send(ctx, body)
}

func (h Hook) send(ctx context.Context, body []byte) error {
	address := *h.address
	if h.service.confirmation != "" {
		query := address.Query()
		query.Set(h.service.confirmation, "true")
		address.RawQuery = query.Encode()
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(body))
	if err != nil {
		return h.unreached(err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "hubtally")
	client := http.Client{Timeout: timeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return h.unreached(err)
	}
	defer response.Body.Close()
	return h.refusal(response)
}

// unreached words the cause itself, as the library's errors quote the address.
func (h Hook) unreached(err error) error {
	var network net.Error
	cause := "the connection failed"
	switch {
	case errors.Is(err, context.Canceled):
		return context.Canceled
	case errors.As(err, new(*net.DNSError)):
		cause = "its host was not found"
	case errors.As(err, new(*tls.CertificateVerificationError)):
		cause = "its certificate is not trusted"
	case errors.Is(err, syscall.ECONNREFUSED):
		cause = "the connection was refused"
	case errors.As(err, &network) && network.Timeout():
		return fmt.Errorf("%s did not answer in time: see whether the message came before you post it again", h)
	}
	return fmt.Errorf("cannot reach %s, as %s: check %s and the network", h, cause, Variable)
}

// refusal leaves the answer's text out, which may repeat the address.
func (h Hook) refusal(response *http.Response) error {
	var advice string
	switch status := response.StatusCode; {
	case status < 300 && isWebPage(response.Body):
		advice = "a web page answered, such as a proxy's sign-in, so check " + Variable
	case status < 300:
		return nil
	case status < 400:
		advice = "redirects are not followed, so put the final address in " + Variable
	case status == http.StatusTooManyRequests || status >= 500:
		advice = "try again later"
	default:
		advice = "check that the webhook and its channel still exist, and that " + Variable + " has the whole address"
	}
	return fmt.Errorf("%s refused the message (%d %s): %s", h, response.StatusCode, http.StatusText(response.StatusCode), advice)
}

// isWebPage goes by the text, since Slack labels its plain "ok" as HTML.
func isWebPage(body io.Reader) bool {
	start, _ := io.ReadAll(io.LimitReader(body, 512)) // an answer that breaks off still has its status
	return strings.HasPrefix(http.DetectContentType(start), "text/html")
}
