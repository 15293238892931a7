package policy

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/proxy"
)

// upstream returns the proxy that HTTPS_PROXY and NO_PROXY give for a public endpoint.
func upstream(endpoint string) *url.URL {
	via, _ := http.ProxyFromEnvironment(&http.Request{URL: &url.URL{Scheme: "https", Host: endpoint}})
	return via
}

// tunnel connects to endpoint through an HTTP or SOCKS proxy.
func tunnel(ctx context.Context, via *url.URL, endpoint string) (net.Conn, error) {
	if strings.HasPrefix(via.Scheme, "socks") {
		dialer, err := proxy.FromURL(via, proxy.Direct)
		if err != nil {
			return nil, err
		}
		return dialer.(proxy.ContextDialer).DialContext(ctx, "tcp", endpoint)
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", Endpoint(via.String()))
	if err != nil {
		return nil, fmt.Errorf("proxy: %w", err)
	}
	if via.Scheme == "https" {
		conn = tls.Client(conn, &tls.Config{ServerName: via.Hostname()})
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: endpoint}, Host: endpoint, Header: http.Header{}}
	if via.User != nil {
		password, _ := via.User.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(via.User.Username()+":"+password)))
	}
	if err = request.Write(conn); err == nil {
		err = expectOK(conn, request)
	}
	if err != nil {
		conn.Close()
		return nil, fmt.Errorf("proxy: %w", err)
	}
	return conn, nil
}

// expectOK reads the answer to CONNECT. Buffering loses nothing, since in HTTP
// and TLS the far end waits for the client to speak.
func expectOK(conn io.Reader, request *http.Request) error {
	response, err := http.ReadResponse(bufio.NewReader(conn), request)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	return nil
}
