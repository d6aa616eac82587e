import { type CanActivate, Injectable, NotFoundException } from '@nestjs/common';
import { LiveSettings } from '@turnlane/runtime';

@Injectable()
export class ControlUiGuard implements CanActivate {
  constructor(private readonly settings: LiveSettings) {}

  canActivate(): true {
    if (this.settings.current.config.gateway.controlUi.enabled) return true;
    throw new NotFoundException('The page is off, because gateway.controlUi.enabled is false.');
  }
}
