/* drop_file WINDOW PATH drops a file on an X11 window, as a file manager does, by the XDND protocol. */
#include <X11/Xlib.h>
#include <stdio.h>
#include <stdlib.h>

enum { XDND_VERSION = 5 };

static void send(Display *display, Window from, Window to, const char *message, long flags, long detail) {
    XEvent event = {.xclient = {.type = ClientMessage,
                                .window = to,
                                .message_type = XInternAtom(display, message, False),
                                .format = 32,
                                .data.l = {(long)from, flags, detail}}};
    XSendEvent(display, to, False, NoEventMask, &event);
}

int main(int count, char **words) {
    Display *display = XOpenDisplay(NULL);
    if (count != 3 || !display) return 1;
    Window to = strtoul(words[1], NULL, 10),
           from = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, XInternAtom(display, "XdndSelection", False), from, CurrentTime);
    send(display, from, to, "XdndEnter", (long)XDND_VERSION << 24, (long)XInternAtom(display, "text/uri-list", False));
    send(display, from, to, "XdndDrop", 0, CurrentTime);
    XEvent event;
    do XNextEvent(display, &event);
    while (event.type != SelectionRequest);
    XSelectionRequestEvent asked = event.xselectionrequest;
    char uri[4096];
    int size = snprintf(uri, sizeof uri, "file://%s\r\n", words[2]);
    XChangeProperty(display, to, asked.property, asked.target, 8, PropModeReplace, (unsigned char *)uri, size);
    XSendEvent(display, to, False, NoEventMask,
               &(XEvent){.xselection = {.type = SelectionNotify,
                                        .requestor = to,
                                        .selection = asked.selection,
                                        .target = asked.target,
                                        .property = asked.property}});
    do XNextEvent(display, &event);
    while (event.type != ClientMessage); /* the window has finished */
    XCloseDisplay(display);
    return 0;
}
