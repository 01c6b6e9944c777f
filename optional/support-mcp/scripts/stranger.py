"""Ask our own HTTP server for a Larkfield ticket, without saying who we are."""

from scripts.over_http import http_client, outcome, running_server, ticket_request

if __name__ == "__main__":
    with running_server() as url, http_client() as client:
        print("A stranger asks for T-10001.")
        print(outcome(client.post(url, **ticket_request("T-10001", token=None))))
