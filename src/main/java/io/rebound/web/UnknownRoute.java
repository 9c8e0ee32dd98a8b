package io.rebound.web;

/** Gives a mistyped address a reason, where the ResourceManager would send a page. */
final class UnknownRoute implements Route {
  @Override
  public String path() {
    return "(" + Routes.REST + "(?:/.*)?)";
  }

  @Override
  public Reply answer(Call call) throws Rejection {
    throw Rejection.notFound("Rebound has no route " + call.pathPart(1));
  }
}
