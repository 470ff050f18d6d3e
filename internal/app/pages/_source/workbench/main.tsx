import "./workbench.css";
import { render } from "preact";
import { App } from "./app";
import { Failure } from "./controls";
import { reasonOf, send } from "./server";
import type { Session } from "./work";

const holder = document.getElementById("workbench") ?? document.body;
send<Session>("session").then(
  (session) => render(<App first={session} />, holder),
  (failure) => render(<Failure reason={reasonOf(failure)} />, holder),
);
