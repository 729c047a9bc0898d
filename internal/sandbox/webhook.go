package sandbox

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha512"
	"encoding/hex"
	"io"
	"net/http"
	"net/url"
	"time"
)

// webhookClient uses no proxy and follows no redirect, so a request stays on the loopback address that was checked.
var webhookClient = &http.Client{
	Timeout:       10 * time.Second,
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

type webhook struct {
	url, signatureHeader, secret string
	body                         []byte
}

func checkURL(address string) error {
	if u, err := url.Parse(address); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return invalid("url", "Url must be a valid HTTP or HTTPS URL")
	}
	return nil
}

// deliver posts to a loopback URL and returns the status, or zero if there was no answer.
// Any other URL is not called, and counts as having answered 200. The caller must not hold mu.
func (s *Server) deliver(hook webhook) int {
	request, err := http.NewRequestWithContext(s.ctx, http.MethodPost, hook.url, bytes.NewReader(hook.body))
	if err != nil {
		return 0
	}
	if loopbackIP(request.URL.Hostname()) == nil {
		return http.StatusOK
	}
	request.Header.Set("Content-Type", plainJSON)
	if hook.secret != "" {
		signature := hmac.New(sha512.New, []byte(hook.secret))
		signature.Write(hook.body)
		request.Header.Set(hook.signatureHeader, hex.EncodeToString(signature.Sum(nil)))
	}
	response, err := webhookClient.Do(request)
	if err != nil {
		return 0
	}
	_, _ = io.Copy(io.Discard, io.LimitReader(response.Body, 1<<20))
	_ = response.Body.Close()
	return response.StatusCode
}
